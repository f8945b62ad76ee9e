import { cloneJson, type Message, type UserMessage } from '../../../../core/src';
import type { CallIds } from '../../trace/call-ids';
import { injectTrace, withoutProviderData } from '../../trace/inject';
import { callsOf, toExchanges } from '../../trace/record';
import { withTextFilesOpen } from '../../trace/text-files';
import { type Exchange, indexOf } from '../../trace/trace-index';
import { wellFormed } from '../well-formed';
import { type Entry, type Measure, measureAll, type RetentionOf } from './entry';

export interface EntryRules {
  measure: Measure;
  retentionOf: RetentionOf;
  /** The most that one turn's trace may show. */
  maxTraceChars: number;
}

/** Makes the entries of one run's requests, with call ids that do not repeat. */
export class EntryMaker {
  constructor(
    private readonly ids: CallIds,
    private readonly rules: EntryRules,
  ) {}

  of(kind: Entry['kind'], messages: readonly Message[], group = '', think?: number): Entry[] {
    const byId = new Map(messages.map((message) => [message.id, message]));
    // Copies, so that no later edit can take a request past the size that was measured.
    const copies = cloneJson(wellFormed(messages, this.ids)).map(withTextFilesOpen);
    return toExchanges(copies).map((shown) => {
      const source = shown.map((one) => (byId.size === messages.length && byId.get(one.id)) || one);
      return { kind, group, source, shown, chars: measureAll(shown, this.rules.measure), think };
    });
  }

  /** An earlier turn. It depends on no other turn, so it reads the same in every later one. */
  ofTurn([first, ...rest]: readonly Message[]): Entry[] {
    if (first === undefined) return [];
    if (first.role !== 'user') return this.of('said', [first, ...rest], first.id);
    return [
      ...this.of('said', [first], first.id),
      ...this.ofTrace(first, first.id),
      ...this.of('said', rest, first.id),
    ];
  }

  /** What the view of a trace shows from the record at `from` on, and all that is always retained. */
  ofTrace(message: UserMessage, group: string, from = 0, maxChars = this.rules.maxTraceChars) {
    const { records, view } = message.intermediateTrace;
    if (records.length <= from || maxChars <= 0) return [];
    const fresh = from > 0 ? new Set(records.slice(from)) : undefined;
    const isSeen = (exchange: Exchange) => fresh?.has(exchange.records[0] as Message) === false;
    const exchanges = fresh ? toExchanges([...fresh]) : indexOf(records).exchanges.map(recordsOf);
    const pinned = exchanges.filter(([head]) => this.#isPinned(head)).flat();

    // New spans are in no list of span ids yet, and the model needs to learn theirs.
    const mode = fresh && view.mode === 'span' ? 'tail' : view.mode;
    const intermediateTrace = { records, view: { ...view, mode } };
    const shown = injectTrace({ ...message, intermediateTrace }, maxChars, {
      isSkipped: (exchange) => isSeen(exchange) || this.#isPinned(exchange.records[0]),
    });
    const wholeOf = ({ source }: Entry) =>
      source.map(
        (one) => (one.role === 'tool' && indexOf(records).results.get(one.toolCallId)) || one,
      );
    return [
      ...this.of('pinned', pinned.map(withoutProviderData), group),
      ...this.of('trace', shown.records, group).map((one) => ({ ...one, source: wholeOf(one) })),
    ];
  }

  /** Frees the call ids of entries that are about to be made again. */
  release(entries: readonly Entry[]): void {
    this.ids.release(entries.flatMap(({ shown }) => shown));
  }

  #isPinned(head: Message | undefined): boolean {
    return !!head && callsOf(head).some(({ name }) => this.rules.retentionOf(name) === 'always');
  }
}

const recordsOf = ({ records }: Exchange) => records;

/** Splits a conversation before each user message. */
export function toTurns(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages) {
    const open = message.role === 'user' ? undefined : turns.at(-1);
    if (open) open.push(message);
    else turns.push([message]);
  }
  return turns;
}
