import { clip, emptyTrace, type Message, textOf } from '../../../../core/src';
import { READ_BY_ID_HINT, SEARCH_HINT } from '../../trace/hints';
import { argumentsText, callsOf } from '../../trace/record';
import { oneLine } from '../../trace/tree';
import type { Entry, Measure, Section } from './entry';
import { marked } from './reduce';

const MAX_LINES = 40;
const LINE_TEXT_CHARS = 60;

/** What a note may take, for its first line and index, and for its summary. */
export interface NoteLimits {
  index: number;
  summary: number;
}

/** Moves entries out of a section, and into its index. */
export function foldEntries(section: Section, leaving: readonly Entry[]): void {
  const gone = new Set(leaving);
  section.entries = section.entries.filter((entry) => !gone.has(entry));
  const isOfTurns = section.unit === 'turns';
  const counted = leaving.filter(({ kind, shown: [head] }) =>
    isOfTurns ? kind === 'said' && head?.role === 'user' : head?.role === 'assistant',
  );
  section.fold = {
    ...section.fold,
    count: section.fold.count + counted.length,
    lines: [...section.fold.lines, ...leaving.flatMap(linesOf)].slice(-MAX_LINES),
  };
  for (const entry of leaving) section.unsummarized.push(entry);
}

function linesOf({ kind, source: [head] }: Entry): string[] {
  if (!head) return [];
  const line = (id: string, label: string, text: string) =>
    `- ${oneLine(id)} ${oneLine(label)} ${oneLine(clip(text, LINE_TEXT_CHARS))}`;
  const calls = callsOf(head).map((call) => line(call.id, call.name, argumentsText(call)));
  if (calls.length > 0 || (head.role === 'system' && kind === 'trace')) return calls;
  return [line(head.id, `${head.role}:`, textOf(head.content))];
}

export const hasFold = ({ fold }: Section): boolean => fold.lines.length > 0;

/**
 * The note that stands for what was folded, with as much as fits in `room`. It has the user's role,
 * since it quotes the model and tools, whose words get no more weight by that.
 */
export function noteOf(
  section: Section,
  limits: NoteLimits,
  room: number,
  measure: Measure,
): Message | undefined {
  if (!hasFold(section)) return undefined;
  const { unit, fold } = section;
  const what = unit === 'turns' ? 'Earlier turns' : 'Earlier steps for this message';
  const head = `[${what} were folded to save room: ${fold.count}.${SEARCH_HINT}${READ_BY_ID_HINT}]`;
  const note = (summary: string | undefined, lines: string[]) => {
    const content = [
      head,
      ...(summary ? [`Summary: ${summary}`] : []),
      ...(lines.length > 0 ? ['The latest, by id:', ...lines] : []),
    ].join('\n');
    const id = `folded_${unit}`;
    return marked(
      { id, role: 'user', content, createdAt: 0, intermediateTrace: emptyTrace() },
      'fold',
    );
  };

  const summary = fold.summary && clip(fold.summary, limits.summary);
  const most = Math.min(room, limits.index + (summary?.length ?? 0));
  let start = fold.lines.length;
  for (let left = most - head.length; start > 0 && left > 0; start--) {
    left -= fold.lines[start - 1]?.length ?? 0;
  }
  for (; start < fold.lines.length; start++) {
    const listed = note(summary, fold.lines.slice(start));
    if (measure(listed) <= most) return listed;
  }
  return [note(summary, []), note(undefined, [])].find((one) => measure(one) <= room);
}
