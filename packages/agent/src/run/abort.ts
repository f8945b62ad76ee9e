import { unlessAborted } from '../../../core/src';

/** Rejects as soon as the signal aborts, even if the work ignores it. */
export function orAbort<Value>(work: PromiseLike<Value>, signal: AbortSignal): Promise<Value> {
  return unlessAborted(work, signal, () => Promise.reject(signal.reason) as never);
}
