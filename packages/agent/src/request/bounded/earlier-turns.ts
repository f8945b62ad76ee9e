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
  const isLast = ({ id }: Message) => id === mark?.last;
  const marked = mark ? turns.findLastIndex((turn) => turn.some(isLast)) + 1 : 0;
  const lastTurn = turns[marked - 1];
  if (mark && lastTurn) {
    // An input that is not the user's begins no turn, so the last one may have grown.
    const since = lastTurn.slice(lastTurn.findIndex(isLast) + 1).map(({ id }) => id);
    const groups = new Set([...mark.turns, lastTurn[0]?.id]);
    const [kept, stubs] = [new Set([...mark.kept, ...since]), new Set(mark.stubs)];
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
