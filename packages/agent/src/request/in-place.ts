import type { Content, Message } from '../../../core/src';
import { traceOf } from '../trace/record';
import { buildHistory, type History } from './history';
import { arrange, type Sources, type Transcript, type TranscriptOptions } from './transcript';
import { appendWellFormed, CallIds } from './well-formed';

/** Puts every prompt and trace in its place afresh, and redoes only the parts that can differ. */
export class InPlaceTranscript implements Transcript {
  #history: History | undefined;
  #inputTraceKey: unknown[] = [];
  #historyIds = new CallIds();
  #pieces: ReturnType<typeof arrange> = [];
  #prompts: Sources['prompts'] | undefined;

  #live: Message[] = [];
  #liveIds = new CallIds();
  #liveCount = 0;
  /** The live messages and their content when last seen, kept once a tool could change them. */
  #liveSeen: { message: Message; content: Content }[] = [];

  constructor(private readonly options: TranscriptOptions) {}

  next(sources: Sources): () => Message[] {
    if (sources.isExposed && !this.#liveIsIntact(sources.live)) this.#forgetLive();
    const history = this.#historyOf(sources);
    if (history !== this.#history || sources.prompts !== this.#prompts) {
      this.#pieces = arrange(this.options.order, sources, history);
      this.#history = history;
      this.#prompts = sources.prompts;
    }
    this.#liveIds.rival = this.#historyIds;
    const live = appendWellFormed(this.#live, sources.live, this.#liveIds, this.#liveCount);
    this.#liveCount = sources.live.length;

    const pieces = this.#pieces;
    const { length } = live;
    return () => {
      const liveThen = live.length === length ? live : live.slice(0, length);
      return ([] as Message[]).concat(...pieces.map((piece) => piece ?? liveThen));
    };
  }

  save(): undefined {
    return undefined;
  }

  #historyOf(sources: Sources): History {
    const { input, isExposed } = sources;
    // Sub-chains add to the input's trace while their planner runs.
    const records = traceOf(input)?.records;
    const [knownRecords, knownLength] = this.#inputTraceKey;
    const isSame = !isExposed && records === knownRecords && records?.length === knownLength;
    if (this.#history && isSame) return this.#history;

    this.#inputTraceKey = [records, records?.length];
    this.#historyIds = new CallIds();
    this.#historyIds.rival = this.#liveIds;
    return buildHistory(sources, this.options.maxTraceChars, this.#historyIds);
  }

  #liveIsIntact(live: readonly Message[]): boolean {
    const seen = this.#liveSeen;
    const changed = seen.findIndex(
      ({ message, content }, at) => live[at] !== message || message.content !== content,
    );
    if (changed >= 0) seen.length = changed;
    const isIntact = seen.length === this.#liveCount;
    for (const message of live.slice(seen.length)) seen.push({ message, content: message.content });
    return isIntact;
  }

  #forgetLive(): void {
    this.#live = [];
    this.#liveIds = new CallIds();
    this.#liveCount = 0;
  }
}
