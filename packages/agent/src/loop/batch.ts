import {
  type AssistantMessage,
  getOwn,
  mapLimited,
  type MessageToolCall,
  type ToolMessage,
  type ToolReturn,
} from '../../../core/src';
import type { Toolset } from '../toolset/toolset';
import { UNDECIDED } from '../trace/pending';
import { callsOf, kwargOf, unknownResult } from '../trace/record';
import { BatchReporter } from './batch-reporter';
import { callTool } from './call-tool';
import { denial, notRun, resultMessage } from './result-message';
import type { RunningChain } from './running-chain';
import { SubChainQueue } from './sub-chain-queue';
import type { CallOutcome, Suspension } from './suspension';

/** One call, and what has become of it so far. */
interface Slot {
  readonly call: MessageToolCall;
  message?: ToolMessage | undefined;
  result?: ToolReturn;
  suspension?: Suspension | undefined;
  decidedBy?: string | undefined;
}

/**
 * The calls of one reply. However it ends, each of them is left with exactly one result. Each
 * method resolves to the calls that are suspended.
 */
export class Batch {
  readonly #slots: Slot[];
  readonly #reporter: BatchReporter | undefined;
  readonly #subChains: SubChainQueue;

  constructor(
    private readonly chain: RunningChain,
    private readonly tools: Toolset,
    private readonly asked: AssistantMessage,
  ) {
    this.#slots = callsOf(asked).map((call) => ({ call }));
    const { scope, span } = chain;
    if (scope.emit || scope.saveStep) this.#reporter = new BatchReporter(scope, span);
    this.#subChains = new SubChainQueue(chain, tools);
  }

  async run(): Promise<Suspension[]> {
    if (this.#reporter) await this.#reporter.save(this.asked);
    return await this.#answerEach((slot) => this.#start(slot));
  }

  /** Answers every call without running it. */
  refuse(why: string): Promise<Suspension[]> {
    return this.#answerEach((slot) =>
      this.#attempt(slot, async () => ({ result: notRun(slot.call, 'invalid_json', why) })),
    );
  }

  /** Goes on with the calls that a pause left. `results` are all that the batch had by then. */
  resume(results: ToolMessage[], suspensions: Suspension[]): Promise<Suspension[]> {
    const byCall = new Map(suspensions.map((one) => [one.callId, one]));
    this.#slots.forEach((slot, at) => {
      slot.message = results[at];
      slot.suspension = byCall.get(slot.call.id);
    });
    return this.#answerEach((slot) => this.#goOn(slot));
  }

  async #answerEach(answer: (slot: Slot) => Promise<void>): Promise<Suspension[]> {
    const slots = this.#slots;
    // Most replies have one call, and a pool of workers would be a tenth of such a step.
    if (slots.length === 1) await answer(slots[0] as Slot);
    else await mapLimited(slots, this.tools.maxConcurrency, answer);
    return this.#close();
  }

  async #goOn(slot: Slot): Promise<void> {
    const { call, suspension } = slot;
    if (suspension === undefined) return;
    if (suspension.kind !== 'approval') return this.#start(slot);
    const decision = getOwn(this.chain.scope.decisions, call.id);
    if (decision === undefined) return this.#reporter?.held(suspension.pending);
    slot.decidedBy = decision.by;
    if (decision.approved) return this.#start(slot);
    const why = decision.message ? `The reason given: ${decision.message}` : '';
    const outcome = { result: denial(call, suspension, why) };
    const message = this.#settle(slot, outcome);
    await this.#reporter?.settled(call, message, outcome);
  }

  #start(slot: Slot): Promise<void> {
    const { call, suspension, decidedBy } = slot;
    if (this.tools.isSubChain(call.name)) {
      const saved = suspension?.kind === 'sub_chain' ? suspension.saved : undefined;
      const queue = this.#subChains;
      return queue.inTurn(() => this.#attempt(slot, () => queue.run(call, saved)));
    }
    const approval = suspension?.kind === 'approval' ? suspension.pending : undefined;
    const extras = { approval, decidedBy, onProgress: this.#reporter?.progressOf(call) };
    return this.#attempt(slot, () => callTool(this.chain, this.tools, call, extras));
  }

  async #attempt(slot: Slot, run: () => Promise<CallOutcome>): Promise<void> {
    const reporter = this.#reporter;
    if (reporter) {
      await reporter.called(slot.call);
      // What is stored says that this call has not run, which is about to stop being certain.
      if (slot.suspension) await reporter.save(unknownResult(this.asked, slot.call.id));
      if (reporter.failure) return;
    }
    const outcome = await run();
    const message = this.#settle(slot, outcome);
    if (reporter) await reporter.settled(slot.call, message, outcome);
  }

  /** The one place where a call gets its outcome, whether it ran or not. */
  #settle(slot: Slot, outcome: CallOutcome): ToolMessage {
    const { scope, showsTraces } = this.chain;
    const message = resultMessage(slot.call.id, outcome, showsTraces);
    if (!outcome.wasDispatched && !outcome.suspension) {
      const { deps, conversationId } = scope;
      this.tools.auditOutcome(outcome.result, { deps, conversationId, decidedBy: slot.decidedBy });
    }
    slot.message = message;
    slot.result = outcome.result;
    slot.suspension = outcome.suspension;
    const expanded = kwargOf(message, 'expanded');
    if (expanded !== undefined) scope.expanded = [...new Set([expanded, ...scope.expanded])];
    return message;
  }

  #close(): Suspension[] {
    const { journal, intermediate, scope } = this.chain;
    const failure = this.#reporter?.failure;
    const slots = this.#slots;
    const results = slots.map((slot) => {
      const { call, message, suspension } = slot;
      if (message === undefined) {
        const result = notRun(call, 'aborted', 'The run failed before this call ran.');
        return this.#settle(slot, { result });
      }
      if (!suspension || !(failure || scope.cancellation.signal.aborted)) return message;
      return this.#settle(slot, { result: denial(call, suspension, UNDECIDED) });
    });
    journal.close(this.asked, results);
    intermediate.currentToolOutput = slots.map((one) => one.result).filter((one) => !!one);
    if (failure) throw failure.error;
    return slots.map((one) => one.suspension).filter((one) => !!one);
  }
}
