import { cloneJson, joinContent, type Message } from '../../../core/src';
import { CallIds } from '../trace/call-ids';
import { expansionOf } from '../trace/expansion';
import { type FalseHints, withoutHints, withoutResultHint } from '../trace/hints';
import { injectTrace } from '../trace/inject';
import { kwargOf, toExchanges, totalSize, traceOf } from '../trace/record';
import type { Exchange } from '../trace/trace-index';
import { arrange } from './arrange';
import { buildHistory } from './history';
import { promptUpdates } from './prompt-updates';
import type { Prompts, Sources, Transcript, TranscriptOptions } from './transcript';
import { wellFormed } from './well-formed';

interface State {
  log: Message[];
  prompts: Prompts;
  /** How many of the input's records were there at the last request. */
  recordCount: number;
  traceChars: number;
  /** The characters shown of each exchange of a trace, by the id of its first record. */
  shown: Record<string, number>;
}

/** Nothing sent can be taken back, so earlier turns must leave room for what this run asks for. */
export const EARLIER_SHARE = 1 / 3;

/** Starts each request with the whole of the one before, which keeps caches and signatures valid. */
export class AppendOnlyTranscript implements Transcript {
  #state: State | undefined;
  #hints: FalseHints | undefined;
  readonly #ids: CallIds;
  readonly #logged: Set<string>;

  constructor(
    private readonly options: TranscriptOptions,
    saved?: unknown,
  ) {
    // A pause that was made under a bound has no log.
    this.#state = (saved as Partial<State> | undefined)?.log && (saved as State);
    const log = this.#state?.log ?? [];
    this.#ids = new CallIds(log);
    this.#logged = new Set(log.map(({ id }) => id));
  }

  next(sources: Sources): Message[] {
    const { hints } = sources;
    // A change of tools has ended the cache and the signatures already.
    if (this.#state && hints !== this.#hints) {
      this.#state.log = this.#state.log.map((message) => withoutHints(message, hints));
    }
    this.#hints = hints;
    const { log } = this.#state ? this.#extend(this.#state, sources) : this.#begin(sources);
    return log.slice();
  }

  save(): State | undefined {
    return this.#state;
  }

  #begin(sources: Sources): State {
    const { input, prompts } = sources;
    const { order, maxTraceChars } = this.options;
    const history = buildHistory(sources, maxTraceChars, this.#ids, EARLIER_SHARE);
    const state: State = {
      log: cloneJson(arrange(order, sources, history, this.#freshLive(sources))),
      prompts,
      recordCount: traceOf(input)?.records.length ?? 0,
      traceChars: history.traceChars,
      shown: {},
    };
    noteShown(state, [...history.conversation, ...history.inputTrace]);
    return (this.#state = state);
  }

  #extend(state: State, sources: Sources): State {
    for (const message of this.#freshLive(sources)) {
      state.log.push(this.#withExpansion(state, cloneJson(message), sources));
    }
    this.#appendNewRecords(state, sources);
    state.log.push(...promptUpdates(this.options.order, state.prompts, sources, state.log.length));
    state.prompts = sources.prompts;
    return state;
  }

  #freshLive({ live, hints }: Sources): Message[] {
    const fresh = live.slice(live.findLastIndex(({ id }) => this.#logged.has(id)) + 1);
    for (const { id } of fresh) this.#logged.add(id);
    return wellFormed(
      fresh.map((message) => withoutResultHint(message, hints)),
      this.#ids,
    );
  }

  /** What sub-chains have added to the trace since the last request. */
  #appendNewRecords(state: State, { input, hints }: Sources): void {
    if (input.role !== 'user') return;
    const { records, view } = input.intermediateTrace;
    if (records.length <= state.recordCount) return;
    const fresh = new Set(records.slice(state.recordCount));
    state.recordCount = records.length;

    const room = this.options.maxTraceChars - state.traceChars;
    // New spans are in no list of span ids yet, and the model needs to learn theirs.
    const mode = view.mode === 'span' ? 'tail' : view.mode;
    const intermediateTrace = { records, view: { ...view, mode } };
    const added = injectTrace({ ...input, intermediateTrace }, room, {
      isSkipped: (exchange) => !fresh.has(exchange.records[0] as Message),
    });
    state.traceChars += added.chars;
    noteShown(state, added.records);
    for (const record of wellFormed(cloneJson(added.records), this.#ids)) {
      state.log.push(withoutHints(record, hints));
    }
  }

  /**
   * Writes the records that `expand_context` brought into view into its result. Only this log gets
   * them: the live message, and so the trace, keeps the short answer.
   */
  #withExpansion(state: State, result: Message, { conversation, input, hints }: Sources): Message {
    const messageId = kwargOf(result, 'expanded');
    if (messageId === undefined) return result;
    const owner = [...conversation, input].findLast(({ id }) => id === messageId);
    if (owner?.role !== 'user') return result;
    const isShown = ({ records, chars }: Exchange) => state.shown[records[0]?.id ?? ''] === chars;
    const room = this.options.maxTraceChars - state.traceChars;
    const { content, records, chars } = expansionOf(owner.intermediateTrace, room, isShown);
    state.traceChars += chars;
    noteShown(state, records);
    return withoutHints({ ...result, content: joinContent(result.content, content) ?? '' }, hints);
  }
}

function noteShown({ shown }: State, records: readonly Message[]): void {
  for (const exchange of toExchanges(records)) shown[exchange[0]?.id ?? ''] = totalSize(exchange);
}
