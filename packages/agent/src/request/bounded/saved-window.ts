import type { IntermediateResult, Message } from '../../../../core/src';
import { traceOf } from '../../trace/record';
import { type Entry, type Measure, measureAll, type Section } from './entry';
import { Window } from './window';

type SavedSection = Omit<Section, 'entries' | 'unsummarized'> & {
  entries: Omit<Entry, 'source' | 'chars'>[];
};

/** A window in a checkpoint, which has the whole messages already. */
export type SavedWindow = [earlier: SavedSection, work: SavedSection];

export function saveWindow({ earlier, work }: Window): SavedWindow {
  const save = ({ unit, fold, note, entries }: Section): SavedSection => ({
    unit,
    fold,
    note,
    entries: entries.map(({ kind, group, shown, think }) => ({ kind, group, shown, think })),
  });
  return [save(earlier), save(work)];
}

export function restoreWindow(
  [earlier, work]: SavedWindow,
  { conversation, currentInput, intermediateMsgs }: IntermediateResult['context'],
  measure: Measure,
): Window {
  const byId = new Map<string, Message>();
  for (const message of [...conversation, currentInput, ...intermediateMsgs]) {
    for (const one of [message, ...(traceOf(message)?.records ?? [])]) byId.set(one.id, one);
  }
  const restore = (section: SavedSection): Section => ({
    ...section,
    unsummarized: [],
    entries: section.entries.map((entry) => ({
      ...entry,
      source: entry.shown.map((message) => byId.get(message.id) ?? message),
      chars: measureAll(entry.shown, measure),
    })),
  });
  return new Window(restore(earlier), restore(work));
}
