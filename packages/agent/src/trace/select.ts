import type { Message, TraceView } from '../../../core/src';
import { fitExchange } from './fit';
import { totalSize } from './record';
import { type Exchange, indexOf, type TraceIndex } from './trace-index';

export interface SelectOptions {
  /** Such an exchange counts towards a tail, but is not shown. */
  isSkipped?: (exchange: Exchange) => boolean;
  /** How many times its length a tail may reach before its text is shortened. */
  tailLimit?: number;
}

export interface Selection {
  records: Message[];
  chars: number;
}

/** The last `chars` characters or so, in whole exchanges. Text past twice that is shortened. */
export function traceExpandLastNChars(records: readonly Message[], chars: number): Message[] {
  return select(indexOf(records), { mode: 'tail', chars, spanIds: [] }, Infinity).records;
}

/** The records of one span, without those of its children. */
export function traceGetSpanRecords(records: readonly Message[], spanId: string): Message[] {
  const exchanges = indexOf(records).spans.get(spanId)?.exchanges ?? [];
  return exchanges.flatMap((exchange) => exchange.records);
}

/**
 * What a view shows, newest first until `maxChars` is spent. It reads no more of the trace than
 * it returns.
 */
export function select(
  index: TraceIndex,
  view: TraceView,
  maxChars: number,
  { isSkipped, tailLimit = 2 }: SelectOptions = {},
): Selection {
  const isTail = view.mode !== 'all' && view.mode !== 'span';
  const wanted = isTail ? view.chars : Infinity;
  const candidates =
    view.mode === 'span' ? ofSpans(index, view.spanIds, maxChars) : index.exchanges;
  const taken: Message[][] = [];
  let reach = 0;
  let chars = 0;

  for (let at = candidates.length - 1; at >= 0 && reach < wanted; at--) {
    const exchange = candidates[at] as Exchange;
    const room = Math.min(tailLimit * wanted - reach, maxChars - chars);
    reach += exchange.chars;
    if (isSkipped?.(exchange)) continue;
    const fits = exchange.chars <= room;
    const records = fits ? exchange.records : fitExchange(exchange.records, room);
    const size = fits ? exchange.chars : totalSize(records);
    if (chars + size > maxChars) break;
    taken.push(records);
    chars += size;
    if (!fits) break;
  }
  return { records: taken.reverse().flat(), chars };
}

/** The spans' exchanges in trace order, leaving out those too old to fit. */
function ofSpans(index: TraceIndex, spanIds: readonly string[], maxChars: number): Exchange[] {
  const recent = [...new Set(spanIds)].flatMap((id) => {
    const exchanges = index.spans.get(id)?.exchanges ?? [];
    let start = exchanges.length;
    for (let chars = 0; start > 0 && chars < maxChars;) chars += exchanges[--start]?.chars ?? 0;
    return exchanges.slice(start);
  });
  return recent.sort((a, b) => a.position - b.position);
}
