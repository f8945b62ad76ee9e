import type { IntermediateTrace, Message, UserMessage } from '../../../core/src';
import type { Checkpoint } from '../run/checkpoint';
import { type Outcome, toError } from '../run/result';
import { denyPending, UNDECIDED } from '../trace/pending';
import { traceOf } from '../trace/record';
import { outcomeOf, setOutcome } from '../trace/turn-outcome';
import { callIdsIn, type Resumed, withAliases } from './aliases';
import type { Conversation } from './conversation';
import { lastUserIdIn, type Pause, withoutSpare } from './pause';
import { recentTurns } from './recent-turns';
import { ResultLimit } from './result-limit';
import { Steps } from './steps';
import { TurnLog } from './turn-log';

export interface Recalled {
  messages: Message[];
  /** Whether that is sure to be all of the conversation. */
  isWhole: boolean;
}

/** One turn's dealings with the store. The caller holds the conversation's lock. */
export class Turn {
  /** The turns before the input. */
  readonly conversation: Message[];
  readonly steps: Steps | undefined;
  readonly log: TurnLog;
  /** The pause that was stored at the end. */
  pause: Pause | undefined;
  /** Each other trace as it is stored, to tell which ones the turn changes. */
  readonly #stored = new Map<UserMessage, { records: Message[]; stamp: string }>();
  readonly #limit: ResultLimit;
  readonly #earlier: Message | undefined;
  readonly #reports: (() => void)[] = [];

  constructor(
    private readonly store: Conversation,
    private readonly recalled: Recalled,
    readonly input: Message,
    limits: { maxRecallChars: number | undefined; keepRequests: boolean },
    private readonly resumed?: Resumed,
  ) {
    const { messages } = recalled;
    const at = messages.findIndex(({ id }) => id === input.id);
    this.#earlier = messages[at];
    this.conversation = recentTurns(
      messages.slice(0, at < 0 ? undefined : at),
      limits.maxRecallChars,
    );
    for (const message of messages) {
      if (message.role === 'user' && message.id !== input.id) this.#noteStored(message);
    }
    // A message that is sent again keeps the work that the store has for it.
    if (!resumed && this.#earlier?.role === 'user' && input.role === 'user') {
      input.intermediateTrace = this.#earlier.intermediateTrace;
    }
    const records = traceOf(input)?.records;
    this.#limit = new ResultLimit(records ?? []);
    this.log = new TurnLog(this.conversation, limits.keepRequests, outcomeOf(traceOf(input)));
    if (records && store.keepsSteps) {
      this.steps = new Steps(store, input.id, this.#limit, this.log, resumed && records);
    }
  }

  /** A new turn is stored before anything runs, and denies whatever is pending. */
  async begin(pause: Pause | undefined): Promise<void> {
    const { store, input } = this;
    for (const message of [...this.#stored.keys(), input]) {
      const trace = traceOf(message);
      if (!trace) continue;
      trace.records = withoutSpare(trace).records;
      denyPending(trace, 'The user sent a new message instead of approving it.');
    }
    // A new user message closes the pause by being stored. Any other input has to close it first.
    if (this.#isNewUserMessage) await store.commit(input);
    if (pause) await store.claim(pause);
    await this.#writeChangedTraces();
    if (!this.#isNewUserMessage) await store.commit(input);
  }

  /** Until a resumed run has begun, its calls may yet wait again, so their reports wait for `end`. */
  readonly unlessReopened = (report: () => void): void => {
    if (this.steps?.hasBegun === false) this.#reports.push(report);
    else report();
  };

  /** Writes back on every way out. If that fails, the outcome keeps its work and names the cause. */
  async end(ended: Outcome): Promise<Outcome> {
    const { store, input, resumed, steps } = this;
    const trace = traceOf(input);
    if (resumed && steps && !steps.hasBegun && (steps.failure || ended.state !== 'paused')) {
      // Nothing has run, so the pause is still good. If the store refuses it, the outcome has the cause.
      await store.openPause(resumed.pause).catch(() => {});
      return ended.state === 'paused' ? cutShort(ended, 'failed', steps.failure?.error) : ended;
    }

    for (const report of this.#reports) report();
    const outcome = trace ? this.#withinLimit(ended, trace) : ended;
    const { answer, checkpoint } = outcome;
    this.#noteOutcome(outcome);
    try {
      const pause = checkpoint && (await this.#toPause(checkpoint));
      if (pause) await store.openPause(pause);
      else if (trace) await store.saveTrace(input.id, trace);
      await this.#writeChangedTraces();
      if (answer) await store.commit(answer);
      this.pause = pause;
      return pause ? { ...outcome, pending: pause.pending } : outcome;
    } catch (error) {
      return cutShort(outcome, 'failed', error);
    }
  }

  get #isNewUserMessage(): boolean {
    return this.input.role === 'user' && !this.#earlier;
  }

  /** On the trace, so that it is stored by the same write, in any store. */
  #noteOutcome(outcome: Outcome): void {
    const stop = outcome.state === 'aborted' ? this.store.session.stop : undefined;
    const noted = this.log.outcomeOf({ ...outcome, ...stop });
    for (const input of [this.input, outcome.checkpoint?.input]) {
      const trace = input && traceOf(input);
      if (trace) setOutcome(trace, noted);
    }
  }

  #withinLimit(outcome: Outcome, trace: IntermediateTrace): Outcome {
    const records = trace.records.map((record) => this.#limit.admit(record));
    const { refusal } = this.#limit;
    if (!refusal) return outcome;
    trace.records = records;
    denyPending(trace, UNDECIDED);
    const { answer, output, value, storedValue, stoppedBy, ...unanswered } = outcome;
    return cutShort(unanswered, 'failed', refusal);
  }

  async #toPause(checkpoint: Checkpoint): Promise<Pause> {
    const { store, input, recalled, resumed } = this;
    const lastUserId = this.#isNewUserMessage ? input.id : lastUserIdIn(recalled.messages);
    const shown = store.memory.savePause
      ? withAliases(checkpoint, await this.#earlierIds(), resumed)
      : checkpoint;
    // The store has the conversation already.
    return { ...shown, conversation: [], lastUserId };
  }

  /** Tells whether another turn may have shown an id. Without a trace, none is on record. */
  async #earlierIds(): Promise<(callId: string) => boolean> {
    const { store, input, recalled } = this;
    if (input.role !== 'user') return () => true;
    if (!store.memory.updateMessageTrace) {
      const isFirst = this.resumed === undefined && recalled.messages.length === 0;
      return () => !isFirst;
    }
    const messages = recalled.isWhole ? recalled.messages : await store.recall();
    const ids = callIdsIn(messages.filter(({ id }) => id !== input.id));
    return (callId) => ids.has(callId);
  }

  async #writeChangedTraces(): Promise<void> {
    for (const [message, { records, stamp }] of this.#stored) {
      const trace = message.intermediateTrace;
      if (trace.records === records && stampOf(trace) === stamp) continue;
      await this.store.saveTrace(message.id, trace);
      this.#noteStored(message);
    }
  }

  #noteStored(message: UserMessage): void {
    const trace = message.intermediateTrace;
    this.#stored.set(message, { records: trace.records, stamp: stampOf(trace) });
  }
}

/** An outcome that could not be stored keeps its work, but offers no pause. */
export function cutShort(outcome: Outcome, state: 'failed' | 'aborted', cause?: unknown): Outcome {
  const { pending, checkpoint, ...kept } = outcome;
  const error = outcome.error ?? (state === 'failed' ? toError(cause) : undefined);
  return { ...kept, state, ...(error && { error }) };
}

function stampOf({ records, view }: IntermediateTrace): string {
  return `${records.length} ${view.mode} ${view.chars} ${view.spanIds.join()}`;
}
