import type { Message } from '../../../../core/src';
import type { EntryMaker } from './entries';
import { keyOf, type Section } from './entry';
import type { RoomRules } from './make-room';
import type { Mark } from './mark';
import { stubEntry } from './reduce';
import { Window } from './window';

interface Limits {
  /** What the prompts leave. */
  space: number;
  maxTraceChars: number;
}

/**
 * The earlier turns as the last request showed them, and those since. Where no mark says how that
 * was, room is made where each turn would have made it, which gives the same text again.
 */
export function recallTurns(
  turns: readonly Message[][],
  mark: Mark | undefined,
  maker: EntryMaker,
  { space, maxTraceChars }: Limits,
  rules: RoomRules,
): { section: Section; hasChanged: boolean } {
  const window = new Window();
  const { earlier } = window;
  const marked = mark ? turns.findLastIndex(([first]) => first?.id === mark.last) + 1 : 0;
  if (mark && marked > 0) {
    const [groups, kept, stubs] = [new Set(mark.turns), new Set(mark.kept), new Set(mark.stubs)];
    earlier.fold = mark.fold;
    earlier.entries = turns
      .slice(0, marked)
      .flatMap((turn) => (groups.has(turn[0]?.id ?? '') ? maker.ofTurn(turn) : []))
      .filter((entry) => kept.has(keyOf(entry)));
    for (const entry of earlier.entries) {
      const goes = (at: number) => stubs.has(entry.shown[at]?.id ?? '');
      stubEntry(entry, goes, rules.maxTextChars, rules.measure);
    }
    window.writeNotes(Infinity, rules);
  }

  let hasChanged = false;
  for (const turn of turns.slice(marked)) {
    const room = space - rules.measure(turn[0] as Message);
    if (room >= 0 && window.chars(rules) > room) {
      window.shrink([], room, rules);
      hasChanged = true;
    }
    const added = maker.ofTurn(turn);
    for (const entry of added) earlier.entries.push(entry);
    if (window.limitTraces(maxTraceChars, added)) hasChanged = true;
  }
  return { section: earlier, hasChanged };
}
