import { unlessAborted } from '../../../core/src';

/**
 * Settles as `work` does, or rejects with the signal's reason as soon as it aborts. What the work
 * gives after that goes to `discard`, as a lock that nobody waits for must still be let go.
 */
export async function orAbort<T>(
  work: PromiseLike<T> | T,
  signal: AbortSignal | undefined,
  discard?: (late: T) => unknown,
): Promise<T> {
  if (!signal) return work;
  const working = Promise.resolve(work);
  const boxed = working.then((value) => ({ value }));
  const answer = await unlessAborted(boxed, signal, () => undefined);
  if (answer) return answer.value;
  working.then(discard).catch(() => {});
  throw signal.reason;
}
