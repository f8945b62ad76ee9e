import { useId } from 'preact/hooks';
import type { Issue } from '../../src/reports';
import { Icon } from '../parts/icon';
import { filledJsonOf, type Removal } from './form-json';
import { childrenOf, type Draft, type Field } from './form-model';

export interface Form {
  draft: Draft;
  set(pointer: string, typed: string): void;
  remove(removal: Removal): void;
  issuesAt(field: Field): Issue[];
}

interface Props {
  field: Field;
  form: Form;
  /** For an item of a list, whose own name is only a number. */
  item?: { label: string; remove(): void };
}

export function FieldView({ field, form, item }: Props) {
  const id = useId();
  const { schema, pointer } = field;
  const label = item?.label ?? field.name;
  const issues = form.issuesAt(field);
  const isGroup = 'children' in field || field.kind === 'folded';
  const type = field.kind === 'json' ? 'JSON' : [schema.type].flat().join(' or ');
  const set = (typed: string) => form.set(pointer, typed);
  const json = filledJsonOf(field, form.draft);

  const control = {
    id,
    value: form.draft.get(pointer) ?? '',
    'aria-required': field.isRequired,
    'aria-invalid': issues.length > 0,
    'aria-describedby': `${id}-notes`,
    onInput: (event: { currentTarget: { value: string } }) => set(event.currentTarget.value),
  };
  const placeholder = schema.default === undefined ? undefined : optionText(schema.default);

  return (
    <div
      class="field"
      role={isGroup ? 'group' : undefined}
      aria-label={isGroup ? label : undefined}
    >
      <div class="line">
        <label class="name" for={isGroup ? undefined : id}>
          {label}
        </label>
        <span class="muted">{type}</span>
        {field.kind === 'json' && json && <span class="chip">sent as {kindOf(json)}</span>}
        {item && json === undefined && <span class="chip">blank, so left out</span>}
        {item ? (
          <button
            type="button"
            class="quiet small end"
            aria-label={`Remove ${label}`}
            onClick={item.remove}
          >
            <Icon name="failed" />
          </button>
        ) : (
          field.isRequired && <span class="muted end">required</span>
        )}
      </div>
      {field.kind === 'number' && (
        <input {...control} autocomplete="off" placeholder={placeholder} />
      )}
      {(field.kind === 'text' || field.kind === 'json') && (
        <textarea
          {...control}
          class={field.kind}
          rows={1}
          spellcheck={false}
          placeholder={placeholder}
          onKeyDown={field.kind === 'text' ? submitOnEnter : undefined}
        />
      )}
      {field.kind === 'choice' && (
        <select {...control}>
          <option value="">{placeholder ? `(default: ${placeholder})` : '(not set)'}</option>
          {field.options.map((option) => (
            <option value={JSON.stringify(option)}>{optionText(option)}</option>
          ))}
        </select>
      )}
      <div id={`${id}-notes`} class="notes">
        <Issues issues={issues} isBesideField={!isGroup && field.kind !== 'json'} />
        {schema.description && <p class="muted">{schema.description}</p>}
      </div>
      {isGroup && (
        <div class="nested">
          {childrenOf(field).map((child, at) => {
            const remove = () => form.remove({ list: pointer, index: at });
            const item = field.kind === 'list' ? { label: `${label}[${at}]`, remove } : undefined;
            return <FieldView key={child.pointer} field={child} form={form} item={item} />;
          })}
          {field.kind === 'folded' && (
            <button key="unfold" type="button" class="small" onClick={() => set('')}>
              Fill in {label}
            </button>
          )}
          {field.kind === 'list' && (
            <button
              key="add"
              type="button"
              class="small"
              onClick={() => set(String(field.children.length + 1))}
            >
              Add to {label}
            </button>
          )}
        </div>
      )}
    </div>
  );
}

export function Issues({ issues, isBesideField }: { issues: Issue[]; isBesideField?: boolean }) {
  return (
    <>
      {issues.map(({ path, expected, received }) => (
        <p class="issue">
          {!isBesideField && path && `${path}: `}Expected {expected}, but got {received}.
        </p>
      ))}
    </>
  );
}

function kindOf(json: string): string {
  const value: unknown = JSON.parse(json);
  if (value === null) return 'null';
  if (typeof value !== 'object') return `a ${typeof value}`;
  return Array.isArray(value) ? 'a list' : 'an object';
}

const optionText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Shift+Enter still starts a new line. */
function submitOnEnter(event: KeyboardEvent): void {
  if (
    event.key !== 'Enter' ||
    event.shiftKey ||
    event.ctrlKey ||
    event.metaKey ||
    event.isComposing
  )
    return;
  event.preventDefault();
  (event.target as HTMLTextAreaElement).form?.requestSubmit();
}
