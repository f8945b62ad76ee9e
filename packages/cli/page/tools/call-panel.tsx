import { useState } from 'preact/hooks';
import type { ToolDetail } from '../../src/reports';
import { Choices } from '../parts/choices';
import { layOutJson } from '../parts/json-tokens';
import { CallResult } from './call-result';
import { FieldView, type Form, Issues } from './fields';
import { type Draft, fieldAt, formOf, jsonOf } from './form-model';
import { useCall } from './use-call';

const EDITORS = ['Form', 'JSON'] as const;

/** A quick tool has ended before the second click of a double click, and would run again. */
const dropRepeatedClick = (event: MouseEvent) => event.detail > 1 && event.preventDefault();

export function CallPanel({ tool }: { tool: ToolDetail }) {
  const [draft, setDraft] = useState<Draft>(new Map());
  const [editor, setEditor] = useState<(typeof EDITORS)[number]>('Form');
  // It follows the form until it is edited, and again once the form is.
  const [typedJson, setTypedJson] = useState<string>();
  const { call, start, cancel, clear } = useCall(tool.name);

  const root = formOf(tool.parameters, draft);
  const formJson = jsonOf(root, draft) ?? '{}';
  const editedJson =
    typedJson ??
    layOutJson(formJson)
      .map(({ text }) => text)
      .join('');
  const issues = call?.result?.error?.issues ?? [];
  const isRunning = call !== undefined && call.result === undefined;
  const fields = 'children' in root ? root.children : [root];
  const form: Form = {
    draft,
    setDraft(next) {
      setDraft(next);
      setTypedJson(undefined);
    },
    issuesAt: (field) => issues.filter(({ path }) => fieldAt(root, path) === field),
  };

  function submit(event: Event) {
    event.preventDefault();
    void start(editor === 'JSON' ? editedJson : formJson);
  }

  return (
    <>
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
            <Choices label="Editor" options={EDITORS} value={editor} onChange={setEditor} />
          </div>
        </header>
        {editor === 'JSON' ? (
          <textarea
            class="json"
            aria-label="Arguments as JSON"
            rows={6}
            spellcheck={false}
            value={editedJson}
            onInput={(event) => setTypedJson(event.currentTarget.value)}
          />
        ) : (
          fields.map((field) => <FieldView key={field.pointer} field={field} form={form} />)
        )}
        {editor === 'Form' && fields.length === 0 && (
          <p class="muted">The schema names no fields.</p>
        )}
        <Issues
          issues={editor === 'JSON' ? issues : fields[0] === root ? [] : form.issuesAt(root)}
          pointer=""
        />
        <div class="line">
          <button class="primary" aria-disabled={isRunning} onClick={dropRepeatedClick}>
            Run
          </button>
          {isRunning ? (
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          ) : (
            <span class="muted">This runs the real tool.</span>
          )}
        </div>
      </form>
      {call && (
        <CallResult
          call={call}
          onApprove={() => void start(call.json, { approvedArguments: call.result?.arguments })}
          onDecline={clear}
        />
      )}
    </>
  );
}
