import {
  type AssistantMessage,
  getOwn,
  mapLimited,
  type MaybePromise,
  type MessageToolCall,
  type ToolMessage,
  type ToolReturn,
} from '../../../core/src';
import type { Decision } from '../run/decisions';
import type { Toolset } from '../toolset/toolset';
import { UNDECIDED } from '../trace/pending';
import { callsOf, kwargOf, unknownResult } from '../trace/record';
import { BatchReporter } from './batch-reporter';
import { callTool } from './call-tool';
import { denial, notRun, overBudget, recalledResult, resultMessage } from './result-message';
import type { RunningChain } from './running-chain';
import { SubChainQueue } from './sub-chain-queue';
import type { CallOutcome, Suspension } from './suspension';
import { type Verdict, verdictOf, withVerdict } from './verdict';

/** One call, and what has become of it so far. */
interface Slot {
  readonly call: MessageToolCall;
  message?: ToolMessage | undefined;
  result?: ToolReturn;
  suspension?: Suspension | undefined;
  verdict?: Verdict | undefined;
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
    readonly asked: AssistantMessage,
  ) {
    this.#slots = callsOf(asked).map((call) => ({ call }));
    const { scope, span } = chain;
    if (scope.emit || scope.saveStep) this.#reporter = new BatchReporter(scope, span, tools);
    this.#subChains = new SubChainQueue(chain, tools);
  }

  async run(): Promise<Suspension[]> {
    if (this.#reporter) await this.#reporter.save(this.asked);
    return await this.#answerEach((slot) => this.#start(slot));
  }

  /** Answers every call without running it. */
  refuse(why: string): Promise<Suspension[]> {
    return this.#answerEach((slot) =>
      this.#attempt(slot, slot.call, () => ({ result: notRun(slot.call, 'invalid_json', why) })),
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

  /** The result of each call, those that ended before a pause included. */
  allResults(): ToolReturn[] {
    return this.#slots.map(
      ({ call, message, result }) => result ?? recalledResult(call, message as ToolMessage),
    );
  }

  /** Whether every call but an answer succeeded, with the arguments that the model gave it. */
  wentAsAsked(): boolean {
    return this.#slots.every(
      ({ call, message }) =>
        this.tools.isFinalAnswer(call.name) ||
        (message &&
          !message.isError &&
          !kwargOf(message, 'edited') &&
          !kwargOf(message, 'answered')),
    );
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
    if (suspension.kind !== 'decision') return this.#start(slot);
    const { pending } = suspension;
    const decision = getOwn(this.chain.scope.decisions, call.id);
    if (decision === undefined) return this.#reporter?.held(pending);
    slot.verdict = verdictOf(decision, pending, call, slot.message);
    if (decision.approved) {
      return this.#start(slot, { ...decision, arguments: decision.arguments ?? pending.arguments });
    }
    const why = decision.message ? `The reason given: ${decision.message}` : '';
    const outcome = { result: denial(call, suspension, why) };
    const message = this.#settle(slot, outcome);
    await this.#reporter?.settled(slot, message, outcome);
  }

  #start(slot: Slot, approval?: Decision): Promise<void> {
    const { call, suspension } = slot;
    const { chain, tools } = this;
    const shown = approval ? { ...call, arguments: approval.arguments } : call;
    const refusal = suspension ? undefined : tools.refusalInStep(call);
    if (tools.isSubChain(call.name) && !refusal) {
      const saved = suspension?.kind === 'sub_chain' ? suspension.saved : undefined;
      const queue = this.#subChains;
      return queue.inTurn(() => this.#attempt(slot, shown, () => queue.run(call, saved)));
    }
    const extras = { approval, onProgress: this.#reporter?.progressOf(call) };
    return this.#attempt(slot, shown, () => {
      const result = this.#charge(shown, approval) ?? refusal;
      return result ? { result } : callTool(chain, tools, call, extras);
    });
  }

  /** Counts a call against the budget, and gives its result if there is none left for it. */
  #charge(call: MessageToolCall, approval: Decision | undefined): ToolReturn | undefined {
    const { account } = this.chain.span;
    if (!account || this.tools.isFinalAnswer(call.name)) return undefined;
    const refusal = approval ? account.admitHeldCall() : account.admitCall();
    return refusal && overBudget(call, refusal);
  }

  /** `shown` is the call with the arguments that it is about to run with. */
  async #attempt(
    slot: Slot,
    shown: MessageToolCall,
    run: () => MaybePromise<CallOutcome>,
  ): Promise<void> {
    const reporter = this.#reporter;
    if (reporter) {
      const { suspension, verdict } = slot;
      if (!suspension || verdict) await reporter.called(shown, verdict);
      // What is stored says that this call has not run, which is about to stop being certain.
      if (suspension)
        await reporter.save(withVerdict(unknownResult(this.asked, shown.id), verdict));
      if (reporter.failure) return;
    }
    const outcome = await run();
    const message = this.#settle(slot, outcome);
    if (reporter) await reporter.settled(slot, message, outcome);
  }

  /** The one place where a call gets its outcome, whether it ran or not. */
  #settle(slot: Slot, outcome: CallOutcome): ToolMessage {
    const { scope, showsTraces } = this.chain;
    const message = withVerdict(resultMessage(slot.call.id, outcome, showsTraces), slot.verdict);
    if (!outcome.isAudited && !outcome.suspension) {
      const { deps, conversationId } = scope;
      this.tools.auditOutcome(outcome.result, {
        deps,
        conversationId,
        decidedBy: slot.verdict?.by,
      });
    }
    slot.message = message;
    slot.result = outcome.result;
    slot.suspension = outcome.suspension;
    const expanded = kwargOf(message, 'expanded');
    if (expanded !== undefined) scope.expanded = [...new Set([expanded, ...scope.expanded])];
    return message;
  }

  /** Denies a call that still waits when the run ends. No reviewer did that. */
  #lapse(slot: Slot, suspension: Suspension): ToolMessage {
    const { scope } = this.chain;
    const result = denial(slot.call, suspension, UNDECIDED);
    const { deps, conversationId } = scope;
    scope.unlessReopened(() => this.tools.auditOutcome(result, { deps, conversationId }));
    slot.verdict = undefined;
    return this.#settle(slot, { result, isAudited: true });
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
      return this.#lapse(slot, suspension);
    });
    journal.close(this.asked, results);
    intermediate.currentToolOutput = slots.map((one) => one.result).filter((one) => !!one);
    if (failure) throw failure.error;
    return slots.map((one) => one.suspension).filter((one) => !!one);
  }
}
