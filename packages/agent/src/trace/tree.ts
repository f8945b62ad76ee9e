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

/**
 * One indented line for each span.
 *
 * It reads the first of these keys in each record's `additionalKwargs`. They are stored, so they
 * never change.
 *
 * | Key | Value |
 * | --- | --- |
 * | `__trace_meta` | A JSON string of `span_id`, `parent_span_id`, `chain_name` and `state`. A record with a malformed one is shown under the span `unknown`. |
 * | `__trace_caller` | The span of the nearest chain above, when the parent is a container. Containers have no records, and do not count towards depth. |
 * | `__trace_call` | On a sub-chain's records: the id of the planner's call that started it. |
 * | `__reason`, `__error_code` | On a result: the model's reason for the call, and the code if it failed. |
 * | `__final` | On a failure whose own code is `paused` or `approval_required`: the call has ended, and waits for nothing. |
 * | `__full_text` | On a result that was shortened: the whole text. It is left out of requests. |
 *
 * Append records or replace the list, as an edit to a record in place is not noticed. Records reach
 * a model without their `providerData`, and a view that selects nothing adds no header.
 */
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
