import { useState } from 'preact/hooks';
import type { Issue } from '../../src/reports';
import { laidOut } from '../parts/json-tokens';
import { draftOf, fieldAt, jsonOf, pointerAfter, type Removal, withoutItem } from './form-json';
import { type Draft, formOf, type Schema } from './form-model';

/** An issue, and the pointer of the field that it is about. */
export interface PlacedIssue extends Issue {
  pointer: string | undefined;
}

/** A call's arguments, which are edited either in a form or as JSON. `onEdit` hears of each change. */
export function useArguments(schema: Schema, onEdit: () => void) {
  const [draft, setDraft] = useState<Draft>(new Map());
  /** Present while JSON is the editor. */
  const [typed, setTyped] = useState<string>();
  /** What has kept the JSON from going back to the form. */
  const [lost, setLost] = useState<string[]>([]);
  /** The form as it was last sent, and the items removed since, so that an issue follows its item. */
  const [sent, setSent] = useState({ draft, removals: [] as Removal[] });
  const root = formOf(schema, draft);
  const json = typed ?? jsonOf(root, draft) ?? '{}';

  function edit(next: Draft): void {
    setDraft(next);
    onEdit();
  }

  function toForm({ mayLose = false } = {}): void {
    const made = draftOf(schema, json);
    setLost(mayLose ? [] : made.lost);
    if (made.lost.length > 0 && !mayLose) return;
    if (made.lost.length > 0) onEdit();
    // JSON that is broken leaves the form as it was.
    if (made.lost[0] !== '') setDraft(made.draft);
    setTyped(undefined);
  }

  return {
    root,
    draft,
    json,
    lost,
    isJson: typed !== undefined,
    toForm,
    toJson: () => setTyped(laidOut(json)),
    set: (pointer: string, text: string) => edit(new Map(draft).set(pointer, text)),
    type(text: string) {
      setTyped(text);
      setLost([]);
      onEdit();
    },
    remove(removal: Removal) {
      setSent({ ...sent, removals: [...sent.removals, removal] });
      edit(withoutItem(draft, removal));
    },
    noteSent() {
      setSent({ draft: typed === undefined ? draft : draftOf(schema, typed).draft, removals: [] });
    },
    place(issues: Issue[]): PlacedIssue[] {
      const form = formOf(schema, sent.draft);
      return issues.map((issue) => {
        const { pointer } = fieldAt(form, sent.draft, issue.path);
        const moved = sent.removals.reduce<string | undefined>(
          (now, removal) => now && pointerAfter(now, removal),
          pointer,
        );
        return { ...issue, pointer: moved };
      });
    },
  };
}
