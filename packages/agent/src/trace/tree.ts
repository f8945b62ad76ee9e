import { clip, type Message } from '../../../core/src';
import { indexOf, type SpanEntry, type TraceIndex } from './trace-index';

/** Deeper spans keep their true depth in the label, but move no further right. */
const MAX_INDENT = 16;

interface PlacedSpan {
  span: SpanEntry;
  depth: number;
}

/** The spans, parents before children and otherwise in time order. */
export function spansInOrder({ tree }: TraceIndex): PlacedSpan[] {
  return [...tree.fromTheEnd()].reverse();
}

/** One indented line for each span. */
export function traceGetTreeSummary(records: readonly Message[]): string {
  return spansInOrder(indexOf(records)).map(lineOf).join('\n');
}

/** The tree in about `maxChars`. A huge one keeps its last lines, and the others are not read. */
export function collapsedTree({ tree, spans }: TraceIndex, maxChars: number): string {
  const lines: string[] = [];
  let room = maxChars;
  for (const placed of tree.fromTheEnd()) {
    const line = lineOf(placed);
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const omitted = spans.size - lines.length;
  if (omitted > 0) lines.push(`… ${omitted} earlier spans are not listed.`);
  return lines.reverse().join('\n');
}

function lineOf({ span, depth }: PlacedSpan): string {
  const indent = '  '.repeat(Math.min(depth, MAX_INDENT));
  const size = `${span.messages} msgs, ${abbreviate(span.chars)} chars`;
  const { chain_name: name, span_id: id } = span.meta;
  return `[depth=${depth}] ${indent}${oneLine(name)} (span=${oneLine(id)}, ${size})`;
}

export function oneLine(text: string): string {
  return clip(text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '), 128);
}

function abbreviate(count: number): string {
  if (count < 1000) return String(count);
  return count < 999_950 ? `${(count / 1000).toFixed(1)}k` : `${(count / 1e6).toFixed(1)}M`;
}
