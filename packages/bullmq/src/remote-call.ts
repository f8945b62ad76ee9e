import { onAbort, OUTCOME_UNKNOWN, shortHash, type ToolReturn } from '../../core/src';
import type { Dispatcher, TryEvent } from './dispatcher';
import type { CallData, CancelReason } from './protocol';
import { type PackedResult, packFailure, unpackResult } from './results';

/** An idempotent call that kills its worker must not go on to kill them all. */
const MAX_TRIES = 3;

type Step = TryEvent & { type: 'value' | 'result' };

/** One call from start to result, over as many tries as it is allowed. */
export class RemoteCall {
  /** Resolves once the queue has no more to do for it. */
  readonly ended: Promise<void>;
  readonly #steps: Step[] = [];
  /** Hashes of the values that were passed on, which a second try does not repeat. */
  readonly #shown: string[] = [];
  #valueCount = 0;
  #tryCount = 0;
  #wake = () => {};
  #markEnded = () => {};
  #cancel: (reason: CancelReason) => void = () => {};
  #stopWatching = () => {};

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly call: CallData,
    private readonly isIdempotent: boolean,
    private readonly onHeld?: (held: unknown) => void,
  ) {
    this.ended = new Promise((resolve) => (this.#markEnded = resolve));
  }

  /** Gives the result, or a generator if the tool turns out to be one. */
  async run(
    signal: AbortSignal | undefined,
  ): Promise<ToolReturn | AsyncGenerator<ToolReturn, unknown>> {
    this.#try();
    this.#stopWatching = onAbort(signal, () => {
      this.#cancel(Object(signal?.reason).name === 'TimeoutError' ? 'timeout' : 'abort');
      this.#finish(packFailure('aborted', `The call was cancelled. ${OUTCOME_UNKNOWN}`));
    });
    const first = await this.#nextStep();
    return first.type === 'result' ? unpackResult(first.result) : this.#stream(first);
  }

  async *#stream(first: Step): AsyncGenerator<ToolReturn, unknown> {
    let [step, last] = [first, first.result];
    for (; step.type === 'value'; step = await this.#nextStep()) {
      yield unpackResult((last = step.result));
      step.next();
    }
    // A worker's interceptor may have reworded the last value on its way out.
    const isRepeat = step.isLastValue && JSON.stringify(step.result) === JSON.stringify(last);
    return isRepeat ? undefined : unpackResult(step.result);
  }

  async #nextStep(): Promise<Step> {
    if (this.#steps.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
    return this.#steps.shift() as Step;
  }

  #try(): void {
    this.#tryCount++;
    this.#valueCount = 0;
    this.#cancel = this.dispatcher.start(this.call, (event) => this.#handle(event));
  }

  #handle(event: TryEvent): void {
    if (event.type === 'result') return this.#finish(event.result, event.isLastValue);
    if (event.type === 'value') return this.#wasShown(event) ? event.next() : this.#push(event);
    if (event.type === 'lost' && this.isIdempotent && this.#tryCount < MAX_TRIES) {
      return this.#try();
    }
    const { name } = this.call;
    this.#finish(
      event.type === 'refused' && this.#tryCount === 1
        ? packFailure('unavailable', `${name} has not run: ${event.why}.`)
        : packFailure(
            'outcome_unknown',
            `${name} gave no result: ${event.why}. ${OUTCOME_UNKNOWN}`,
          ),
    );
  }

  #wasShown({ result }: Step): boolean {
    if (!this.isIdempotent) return false;
    const [index, hash] = [this.#valueCount++, shortHash(JSON.stringify(result))];
    if (this.#shown[index] === hash) return true;
    this.#shown.splice(index, Infinity, hash);
    return false;
  }

  #finish(result: PackedResult, isLastValue = false): void {
    this.#stopWatching();
    if (result.held !== undefined) this.onHeld?.(result.held);
    this.#push({ type: 'result', result, isLastValue });
    this.#markEnded();
  }

  #push(step: Step): void {
    this.#steps.push(step);
    this.#wake();
  }
}
