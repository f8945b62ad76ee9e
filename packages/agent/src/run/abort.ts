import { unlessAborted } from '../../../core/src';

/**
 * Settles as `work` does, or rejects with the signal's reason as soon as it aborts. What the work
 * gives after that goes to `discard`, as a lock that nobody waits for must still be let go.
 */
export function orAbort<Value>(
  work: PromiseLike<Value> | Value,
  signal: AbortSignal | undefined,
  discard?: (late: Value) => unknown,
): Promise<Value> {
  const working = Promise.resolve(work);
  if (!signal) return working;
  return unlessAborted(working, signal, () => {
    working.then(discard).catch(() => {});
    return Promise.reject(signal.reason) as never;
  });
}
