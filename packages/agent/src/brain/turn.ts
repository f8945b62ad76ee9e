import type { IntermediateTrace, Message, UserMessage } from '../../../core/src';
import { type Outcome, toError } from '../run/result';
import { denyPending } from '../trace/pending';
import { traceOf } from '../trace/record';
import type { Memory } from './memory';
import { recentTurns } from './recent-turns';

/** One turn's dealings with the store. The caller holds the conversation's lock. */
export class Turn {
  /** The turns before the input. */
  readonly conversation: Message[];
  readonly saveStep: ((record: Message) => Promise<void>) | undefined;
  /** Each other trace as it is stored, to tell which ones the turn changes. */
  readonly #stored = new Map<UserMessage, { records: Message[]; stamp: string }>();
  #hasSavedStep = false;

  constructor(
    private readonly memory: Memory,
    private readonly conversationId: string,
    private readonly recalled: Message[],
    readonly input: Message,
    maxChars: number | undefined,
  ) {
    const at = recalled.findIndex(({ id }) => id === input.id);
    this.conversation = recentTurns(recalled.slice(0, at < 0 ? undefined : at), maxChars);
    for (const message of recalled) {
      if (message.role === 'user' && message.id !== input.id) this.#noteStored(message);
    }
    const { saveStep, updateMessageTrace } = memory;
    if (input.role === 'user' && saveStep && updateMessageTrace) {
      this.saveStep = async (record) => {
        await saveStep.call(memory, conversationId, input.id, record);
        this.#hasSavedStep = true;
      };
    }
  }

  /** A call is saved before it runs, so with no step saved, nothing has run. */
  get isUntouched(): boolean {
    return this.saveStep !== undefined && !this.#hasSavedStep;
  }

  /** A new turn is stored before anything runs, and denies whatever is pending. */
  async begin(): Promise<void> {
    const { memory, conversationId, input, recalled } = this;
    // A message that is sent again keeps the work that the store has for it.
    const earlier = recalled.find(({ id }) => id === input.id);
    if (earlier?.role === 'user' && input.role === 'user') {
      input.intermediateTrace = earlier.intermediateTrace;
    }
    const pause = await memory.loadPause?.(conversationId);
    const paused = recalled.find(({ id }) => id === pause?.input.id);
    for (const message of [paused, recalled.findLast(({ role }) => role === 'user'), input]) {
      const trace = message && traceOf(message);
      if (trace) denyPending(trace, 'The user sent a new message instead of approving it.');
    }
    await memory.commitMessage(conversationId, input);
    if (pause) await memory.claimPause?.(conversationId, pause.id);
    await this.#writeChangedTraces();
  }

  /** Writes back on every way out. If that fails, the outcome keeps its work and names the cause. */
  async end(outcome: Outcome): Promise<Outcome> {
    const { memory, conversationId, input } = this;
    const { answer, checkpoint } = outcome;
    try {
      const trace = traceOf(input);
      if (trace) await memory.updateMessageTrace?.(conversationId, input.id, trace);
      await this.#writeChangedTraces();
      if (answer) await memory.commitMessage(conversationId, answer);
      // The store has the conversation already.
      if (checkpoint) await memory.savePause?.(conversationId, { ...checkpoint, conversation: [] });
      return outcome;
    } catch (error) {
      const { pending, checkpoint, ...kept } = outcome;
      return { ...kept, state: 'failed', error: outcome.error ?? toError(error) };
    }
  }

  async #writeChangedTraces(): Promise<void> {
    for (const [message, { records, stamp }] of this.#stored) {
      const trace = message.intermediateTrace;
      if (trace.records === records && stampOf(trace) === stamp) continue;
      await this.memory.updateMessageTrace?.(this.conversationId, message.id, trace);
      this.#noteStored(message);
    }
  }

  #noteStored(message: UserMessage): void {
    const trace = message.intermediateTrace;
    this.#stored.set(message, { records: trace.records, stamp: stampOf(trace) });
  }
}

function stampOf({ records, view }: IntermediateTrace): string {
  return `${records.length} ${view.mode} ${view.chars} ${view.spanIds.join()}`;
}
