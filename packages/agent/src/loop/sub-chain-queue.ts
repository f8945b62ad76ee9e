import { CANCELLED_BEFORE_RUN, type MessageToolCall, shortHash } from '../../../core/src';
import type { SavedRun } from '../run/checkpoint';
import { childInput } from '../run/children';
import { addUsage } from '../run/result';
import { delegates } from '../toolset/sub-chains';
import type { Toolset } from '../toolset/toolset';
import { HELD } from '../trace/pending';
import { notRun, overBudget } from './result-message';
import type { RunningChain } from './running-chain';
import type { CallOutcome, Suspension } from './suspension';

/** Runs the sub-chains of one reply in order. Once one pauses, the rest wait behind it. */
export class SubChainQueue {
  #last: Promise<void> | undefined;
  #isPaused = false;

  constructor(
    private readonly planner: RunningChain,
    private readonly tools: Toolset,
  ) {}

  inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#last = (this.#last ?? Promise.resolve()).then(work));
  }

  /** `saved` is where the sub-chain stood, if this very call was paused. */
  async run(call: MessageToolCall, saved: SavedRun | undefined): Promise<CallOutcome> {
    const { input, scope, span, intermediate, usage } = this.planner;
    const callId = call.id;
    if (scope.cancellation.signal.aborted && !saved) {
      return { result: notRun(call, 'aborted', CANCELLED_BEFORE_RUN) };
    }
    const refusal = saved ? undefined : span.account?.admitThink();
    if (refusal) return { result: overBudget(call, refusal) };
    if (this.#isPaused) {
      const result = notRun(call, HELD, 'This waits for an earlier sub-chain, which is paused.');
      return { result, suspension: { kind: 'queued', callId } };
    }

    // Counted as it starts, so once, however many pauses it waits through.
    const unpaid = saved ? undefined : span.account?.admitCall();
    if (unpaid) return { result: overBudget(call, unpaid) };

    let suspension: Suspension | undefined;
    delegates.set(intermediate, async (chain, task, link) => {
      const given = childInput(input, task, `${span.id}_${shortHash(callId)}`);
      const formatError = this.tools.errorFormatOf(call.name, callId);
      const parent = { ...span, link, callId, formatError };
      const outcome = await chain.execute(given, scope, parent, saved);
      addUsage(usage, outcome.usage);
      const { saved: paused, pending = [] } = outcome;
      if (paused) suspension = { kind: 'sub_chain', callId, pending, saved: paused };
      return outcome;
    });
    // No signal: the sub-chain ends at once on an abort, and must first add its work to the trace.
    const { deps, conversationId } = scope;
    const options = { intermediate, deps, conversationId, parentSpan: span.link };
    const result = await this.tools.dispatch(call, options);
    this.#isPaused = suspension !== undefined;
    return { result, suspension, isAudited: true };
  }
}
