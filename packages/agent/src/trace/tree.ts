import { clip, type Message, remember } from '../../../core/src';
import { indexOf, type SpanEntry, type TraceIndex } from './trace-index';

/** Deeper spans keep their true depth in the label, but move no further right. */
const MAX_INDENT = 16;

/** The spans, parents before children and otherwise in time order. */
export function spansInOrder({ spans }: TraceIndex): { span: SpanEntry; depth: number }[] {
  const byTime = [...spans.values()].sort((a, b) => a.startedAt - b.startedAt);
  const children = new Map<SpanEntry | undefined, SpanEntry[]>();
  for (const span of byTime)
    remember(children, spans.get(span.callerId ?? ''), () => []).push(span);

  const ordered = new Map<SpanEntry, number>();
  // Spans in a parent cycle hang from no root, so the earliest of each stands in as one.
  for (const root of [...(children.get(undefined) ?? []), ...byTime]) {
    const stack: [SpanEntry, number][] = [[root, 0]];
    for (let top = stack.pop(); top; top = stack.pop()) {
      const [span, depth] = top;
      if (ordered.has(span)) continue;
      ordered.set(span, depth);
      for (const child of children.get(span)?.toReversed() ?? []) stack.push([child, depth + 1]);
    }
  }
  return Array.from(ordered, ([span, depth]) => ({ span, depth }));
}

function linesOf(index: TraceIndex): string[] {
  return (index.treeLines ??= spansInOrder(index).map(({ span, depth }) => {
    const indent = '  '.repeat(Math.min(depth, MAX_INDENT));
    const size = `${span.messages} msgs, ${abbreviate(span.chars)} chars`;
    const { chain_name: name, span_id: id } = span.meta;
    return `[depth=${depth}] ${indent}${oneLine(name)} (span=${oneLine(id)}, ${size})`;
  }));
}

/** One indented line for each span. */
export function traceGetTreeSummary(records: readonly Message[]): string {
  return linesOf(indexOf(records)).join('\n');
}

/** The tree in about `maxChars`. A huge one keeps its last lines. */
export function collapsedTree(index: TraceIndex, maxChars: number): string {
  const lines = linesOf(index);
  let start = lines.length;
  for (let room = maxChars; start > 0; start--) {
    room -= (lines[start - 1]?.length ?? 0) + 1;
    if (room < 0) break;
  }
  const omitted = start > 0 ? [`… ${start} earlier spans are not listed.`] : [];
  return [...omitted, ...lines.slice(start)].join('\n');
}

export function oneLine(text: string): string {
  return clip(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '), 128);
}

function abbreviate(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}
