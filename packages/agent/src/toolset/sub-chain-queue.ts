import type { MaybePromise, MessageToolCall, ToolReturn } from '../../../core/src';
import type { SavedRun } from '../run/checkpoint';
import { HELD } from '../trace/pending';
import type { BatchHost, Waiting } from '../loop/batch';
import { notRun } from '../loop/result-message';
import { Delegation } from './sub-chains';

/** Runs the sub-chains of one reply in order. Once one pauses, the rest wait behind it. */
export class SubChainQueue {
  #last: Promise<void> = Promise.resolve();
  #isPaused = false;

  constructor(
    private readonly planner: BatchHost,
    private readonly onWaiting: (waiting: Waiting) => void,
  ) {}

  inTurn(work: () => MaybePromise<void>): Promise<void> {
    return (this.#last = this.#last.then(work));
  }

  async run(call: MessageToolCall, saved: SavedRun | undefined): Promise<ToolReturn> {
    const { scope, span, toolbox } = this.planner;
    if (scope.cancellation.signal.aborted && !saved) {
      return notRun(call, 'aborted', 'The call was cancelled before it ran.');
    }
    if (this.#isPaused) {
      this.onWaiting({ callId: call.id, pending: [] });
      return notRun(call, HELD, 'This waits for an earlier sub-chain, which is paused.');
    }
    // No signal: the sub-chain ends at once on an abort, and must first add its work to the trace.
    const delegation = new Delegation(this.planner, call.id, saved);
    const result = await toolbox.dispatch(call, { deps: delegation, parentSpan: span.link });
    const { saved: subChain, pending = [] } = delegation.outcome ?? {};
    if (subChain) {
      this.#isPaused = true;
      this.onWaiting({ callId: call.id, pending, subChain });
    }
    return result;
  }
}
