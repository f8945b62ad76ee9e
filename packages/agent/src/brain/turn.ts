import type { IntermediateTrace, Message, UserMessage } from '../../../core/src';
import { type Outcome, toError } from '../run/result';
import { denyPending } from '../trace/pending';
import { traceOf, withTrace } from '../trace/record';
import type { Memory } from './memory';

/** One turn's dealings with the store. The caller holds the conversation's lock. */
export class Turn {
  readonly conversation: Message[];
  readonly saveStep: ((record: Message) => Promise<void>) | undefined;
  /** Each earlier trace as it is stored, to tell which ones the turn changes. */
  readonly #stored = new Map<UserMessage, { records: Message[]; stamp: string }>();

  constructor(
    private readonly memory: Memory,
    private readonly conversationId: string,
    recalled: Message[],
    readonly input: Message,
  ) {
    this.conversation = recalled.filter(({ id }) => id !== input.id).map(withTrace);
    for (const message of this.conversation) if (message.role === 'user') this.#noteStored(message);

    // A message that is sent again keeps the work that was done for it the first time.
    const earlier = recalled.find(({ id }) => id === input.id);
    const trace = traceOf(input);
    if (earlier && trace?.records.length === 0) Object.assign(trace, traceOf(withTrace(earlier)));

    const { saveStep, updateMessageTrace } = memory;
    if (trace && saveStep && updateMessageTrace) {
      this.saveStep = (record) => saveStep.call(memory, conversationId, input.id, record);
    }
  }

  /** A new turn denies whatever is pending, and is stored before anything runs. */
  async begin(): Promise<void> {
    const { memory, conversationId, input } = this;
    const pause = await memory.loadPause?.(conversationId);
    if (pause) await memory.claimPause?.(conversationId, pause.id);
    for (const message of [this.conversation.findLast(({ role }) => role === 'user'), input]) {
      const trace = message && traceOf(message);
      if (trace) denyPending(trace, 'The user sent a new message instead of approving it.');
    }
    await this.#writeChangedTraces();
    await memory.commitMessage(conversationId, input);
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
