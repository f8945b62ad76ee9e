import { unlessAborted } from '../../../core/src';

/** Rejects as soon as the signal aborts, even if the work ignores it. */
export async function orAbort<Value>(
  work: PromiseLike<Value>,
  signal: AbortSignal,
): Promise<Value> {
  const value = await unlessAborted<Value | undefined>(work, signal, () => undefined);
  signal.throwIfAborted();
  return value as Value;
}
