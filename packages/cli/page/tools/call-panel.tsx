import type { ToolDetail } from '../../src/reports';
import { Choices } from '../parts/choices';
import { Part } from '../parts/part';
import { Text } from '../parts/text';
import { CallResult } from './call-result';
import { FieldView, type Form, Issues } from './fields';
import { useArguments } from './use-arguments';
import { useCall } from './use-call';

const EDITORS = ['Form', 'JSON'] as const;

/** By the second click of a double click, a quick tool has ended, or another button is there. */
function dropRepeatedClick(event: MouseEvent): void {
  if (event.detail <= 1 || !(event.target as Element).closest('.actions')) return;
  event.preventDefault();
  event.stopPropagation();
}

/** A key that is held down would do the same. */
function dropRepeatedKey(event: KeyboardEvent): void {
  if (!event.repeat || event.key !== 'Enter' || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
}

export function CallPanel({ tool, onCalled }: { tool: ToolDetail; onCalled(): void }) {
  const { call, start, cancel, dropApproval } = useCall(tool.name, onCalled);
  const args = useArguments(tool.parameters, dropApproval);
  const { root, isJson } = args;

  const issues = call?.result?.error?.issues ?? [];
  const placed = args.place(issues);
  const isRunning = call !== undefined && call.result === undefined;
  const fields = 'children' in root ? root.children : [root];
  const form: Form = {
    ...args,
    issuesAt: (field) => placed.filter(({ pointer }) => pointer === field.pointer),
  };

  function submit(event: Event) {
    event.preventDefault();
    if (isRunning) return;
    args.noteSent();
    void start(args.json);
  }

  return (
    <div class="stack" onClickCapture={dropRepeatedClick} onKeyDownCapture={dropRepeatedKey}>
      <form
        class="card"
        aria-label="Call"
        onSubmit={submit}
        onKeyDown={(event) =>
          event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit(event)
        }
      >
        <header>
          <h2>Call</h2>
          <div class="end">
            <Choices
              label="Editor"
              options={EDITORS}
              value={isJson ? 'JSON' : 'Form'}
              onChange={(editor) => (editor === 'JSON' ? args.toJson() : args.toForm())}
            />
          </div>
        </header>
        {args.lost.length > 0 && (
          <Unfit lost={args.lost} onDrop={() => args.toForm({ mayLose: true })} />
        )}
        {isJson ? (
          <textarea
            class="json"
            aria-label="Arguments as JSON"
            rows={6}
            spellcheck={false}
            value={args.json}
            onInput={(event) => args.type(event.currentTarget.value)}
          />
        ) : (
          fields.map((field) => <FieldView key={field.pointer} field={field} form={form} />)
        )}
        {!isJson && fields.length === 0 && <p class="muted">The schema names no fields.</p>}
        <Issues issues={isJson ? issues : fields[0] === root ? [] : form.issuesAt(root)} />
        {!isJson && fields.length > 0 && (
          <Part title="What Run sends">
            <Text text={args.json} exact />
          </Part>
        )}
        <div class="line actions">
          <button class="primary" aria-disabled={isRunning}>
            Run
          </button>
          {isRunning ? (
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          ) : (
            <span class="muted">
              {tool.external
                ? 'It is answered from outside, so a valid call is denied here.'
                : 'This runs the real tool.'}
            </span>
          )}
        </div>
      </form>
      {call && (
        <CallResult
          call={call}
          onApprove={() => void start(call.json, { approvedArguments: call.result?.arguments })}
          onDecline={dropApproval}
        />
      )}
    </div>
  );
}

function Unfit({ lost, onDrop }: { lost: string[]; onDrop(): void }) {
  return (
    <div class="callout line" role="alert">
      <span>
        {lost[0] === ''
          ? 'This is not a JSON object, so the form cannot show it.'
          : `The form cannot hold ${lost.join(', ')}.`}
      </span>
      <button type="button" class="small end" onClick={onDrop}>
        Drop that and use the form
      </button>
    </div>
  );
}
