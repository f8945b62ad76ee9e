import {
  cloneJson,
  type Content,
  contentOf,
  attachmentsOf,
  joinContent,
  type Message,
  textOf,
  type UserMessage,
} from '../../../core/src';
import { CallIds } from '../trace/call-ids';
import { injectTrace } from '../trace/inject';
import { argumentsText, callsOf, kwargOf, toExchanges, totalSize, traceOf } from '../trace/record';
import { select } from '../trace/select';
import { type Exchange, indexOf } from '../trace/trace-index';
import { arrange, promptMessage } from './arrange';
import { buildHistory } from './history';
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

const NO_ROOM = 'No more can be shown in this run. Use read_result for a single result.';

/** Starts each request with the whole of the one before, which keeps caches and signatures valid. */
export class AppendOnlyTranscript implements Transcript {
  #state: State | undefined;
  readonly #ids: CallIds;
  readonly #logged: Set<string>;

  constructor(
    private readonly options: TranscriptOptions,
    saved?: unknown,
  ) {
    this.#state = saved as State | undefined;
    const log = this.#state?.log ?? [];
    this.#ids = new CallIds(log);
    this.#logged = new Set(log.map(({ id }) => id));
  }

  next(sources: Sources): Message[] {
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
    this.#appendNewRecords(state, sources.input);
    for (const position of this.options.order) {
      const content = promptUpdate(position, state.prompts[position], sources.prompts[position]);
      if (content === undefined) continue;
      const message = promptMessage(position, content, sources.input);
      state.log.push({ ...message, id: `${message.id}_${state.log.length}` });
    }
    state.prompts = sources.prompts;
    return state;
  }

  #freshLive({ live }: Sources): Message[] {
    const fresh = live.slice(live.findLastIndex(({ id }) => this.#logged.has(id)) + 1);
    for (const { id } of fresh) this.#logged.add(id);
    return wellFormed(fresh, this.#ids);
  }

  /** What sub-chains have added to the trace since the last request. */
  #appendNewRecords(state: State, input: Message): void {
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
    for (const record of wellFormed(cloneJson(added.records), this.#ids)) state.log.push(record);
  }

  /**
   * Writes the records that `expand_context` brought into view into its result. Only this log gets
   * them: the live message, and so the trace, keeps the short answer.
   */
  #withExpansion(state: State, result: Message, { conversation, input }: Sources): Message {
    const messageId = kwargOf(result, 'expanded');
    if (messageId === undefined) return result;
    const owner = [...conversation, input].findLast(({ id }) => id === messageId);
    if (owner?.role !== 'user') return result;
    return { ...result, content: joinContent(result.content, this.#expansion(state, owner)) ?? '' };
  }

  #expansion(state: State, { intermediateTrace }: UserMessage): Content {
    const index = indexOf(intermediateTrace.records);
    const { view } = intermediateTrace;
    const isShown = ({ records, chars }: Exchange) => state.shown[records[0]?.id ?? ''] === chars;
    // Each exchange is shown whole, so that no later expansion has to repeat a part of it.
    const options = { isSkipped: isShown, tailLimit: Infinity };
    const room = this.options.maxTraceChars - state.traceChars;

    // Labels are trace text too, so the selection shrinks until it fits with them.
    for (let allowed = room; allowed > 0;) {
      const { records, chars } = select(index, view, allowed, options);
      if (records.length === 0) break;
      const text = records.map(describeRecord).join('\n');
      if (text.length > room) {
        allowed = chars - (text.length - room);
        continue;
      }
      state.traceChars += text.length;
      noteShown(state, records);
      return contentOf(
        text,
        records.flatMap(({ content }) => attachmentsOf(content)),
      );
    }
    const isAllShown = select(index, view, Infinity, options).records.length === 0;
    return isAllShown ? 'All of it is already shown above.' : NO_ROOM;
  }
}

function noteShown({ shown }: State, records: readonly Message[]): void {
  for (const exchange of toExchanges(records)) shown[exchange[0]?.id ?? ''] = totalSize(exchange);
}

function describeRecord(record: Message): string {
  const text = textOf(record.content);
  if (record.role === 'tool') return `[result ${record.toolCallId}] ${text}`;
  const calls = callsOf(record).map(
    (call) => `[call ${call.id}] ${call.name} ${argumentsText(call)}`,
  );
  return [...(text ? [`[${record.role}] ${text}`] : []), ...calls].join('\n');
}

function promptUpdate(position: string, before: Content | undefined, now: Content | undefined) {
  // A desk's prefix opens the reply, so every request ends with it.
  if (position === 'prefix_prompt') return now;
  if (before === now || JSON.stringify(before) === JSON.stringify(now)) return undefined;
  if (now === undefined) return `The earlier text for ${position} no longer applies.`;
  return before === undefined ? now : joinContent(`This replaces the earlier ${position}:`, now);
}
