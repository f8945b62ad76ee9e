import type { Message, ToolMessage } from '../../../core/src';
import { callsOf, kwargOf, metaOf, sizeOf, type TraceMeta } from './record';
import { SpanTree } from './span-tree';

export interface Exchange {
  /** Its place among the trace's exchanges. */
  position: number;
  records: Message[];
  chars: number;
}

export interface SpanEntry {
  meta: TraceMeta;
  /** The nearest span above that can have records. */
  callerId: string | null;
  startedAt: number;
  messages: number;
  chars: number;
  exchanges: Exchange[];
}

const indexes = new WeakMap<readonly Message[], TraceIndex>();

/** The index of a list of records. Only records added since the last time are read. */
export function indexOf(records: readonly Message[]): TraceIndex {
  let index = indexes.get(records);
  if (!index?.isPrefixOf(records)) indexes.set(records, (index = new TraceIndex()));
  while (index.length < records.length) index.add(records[index.length] as Message);
  return index;
}

/**
 * A copy of `records` for a parallel branch to add to. `release` takes its index back for the next
 * branch, or each delegation to a parallel would read the whole trace again.
 */
export function forkRecords(records: readonly Message[]) {
  const { spares } = indexOf(records);
  const { length } = records;
  const copy = records.slice();
  const index = spares.pop() ?? new TraceIndex();
  indexes.set(copy, index);
  const release = () => {
    indexes.delete(copy);
    index.truncate(length);
    spares.push(index);
  };
  return { records: copy, release };
}

export class TraceIndex {
  readonly exchanges: Exchange[] = [];
  readonly spans = new Map<string, SpanEntry>();
  readonly tree = new SpanTree<SpanEntry>();
  /** Every call id, with its result if it has one. */
  readonly results = new Map<string, ToolMessage | undefined>();
  /** Other indexes of the start of these records, which no branch is using. */
  readonly spares: TraceIndex[] = [];
  length = 0;
  chars = 0;
  /** By exchange. */
  readonly #origins: { tag: string | undefined; span: SpanEntry }[] = [];

  isPrefixOf(records: readonly Message[]): boolean {
    return records[this.length - 1] === this.exchanges.at(-1)?.records.at(-1);
  }

  add(record: Message): void {
    const tag = kwargOf(record, 'meta');
    const last = this.#origins.at(-1);
    const open = last && record.role === 'tool' ? this.exchanges.at(-1) : undefined;
    // A result stays with its call whatever its own tag says, as nothing splits an exchange.
    const span = last && (open || tag === last.tag) ? last.span : this.#spanOf(record);
    const exchange = open ?? this.#startExchange(span, tag);
    const chars = sizeOf(record);

    exchange.records.push(record);
    exchange.chars += chars;
    span.messages++;
    span.chars += chars;
    this.chars += chars;
    this.length++;
    for (const { id } of callsOf(record)) this.results.set(id, undefined);
    if (record.role === 'tool') this.results.set(record.toolCallId, record);
  }

  /** Forgets the exchanges that end after the first `length` records. */
  truncate(length: number): void {
    while (this.length > length) {
      const { records, chars } = this.exchanges.pop() as Exchange;
      const { span } = this.#origins.pop() as { span: SpanEntry };
      span.exchanges.pop();
      span.messages -= records.length;
      span.chars -= chars;
      this.chars -= chars;
      this.length -= records.length;
      for (const { id } of records.flatMap(callsOf)) this.results.delete(id);
      if (span.exchanges.length > 0) continue;
      this.spans.delete(span.meta.span_id);
      this.tree.remove(span.meta.span_id);
    }
    for (const spare of this.spares) spare.truncate(length);
  }

  #startExchange(span: SpanEntry, tag: string | undefined): Exchange {
    this.#origins.push({ span, tag });
    const exchange = { position: this.exchanges.length, records: [], chars: 0 };
    this.exchanges.push(exchange);
    span.exchanges.push(exchange);
    return exchange;
  }

  #spanOf(record: Message): SpanEntry {
    const meta = metaOf(record);
    let span = this.spans.get(meta.span_id);
    if (span === undefined) {
      const callerId = kwargOf(record, 'caller') ?? meta.parent_span_id;
      span = { meta, callerId, startedAt: record.createdAt, messages: 0, chars: 0, exchanges: [] };
      this.spans.set(meta.span_id, span);
      this.tree.add(meta.span_id, span);
    }
    return span;
  }
}
