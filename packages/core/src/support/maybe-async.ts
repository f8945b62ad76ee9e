export type MaybePromise<T> = T | Promise<T>;

export function isThenable<T>(value: T | PromiseLike<T>): value is PromiseLike<T> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

/** Continues at once when `value` is ready, so that a synchronous tool stays synchronous. */
export function andThen<T, R>(
  value: MaybePromise<T>,
  next: (value: T) => MaybePromise<R>,
): MaybePromise<R> {
  return isThenable(value) ? Promise.resolve(value).then(next) : next(value);
}

/** A `try`/`catch` that covers both a throw and a rejection. */
export function attempt<T>(work: () => MaybePromise<T>, recover: (error: unknown) => T) {
  try {
    const outcome = work();
    return isThenable(outcome) ? Promise.resolve(outcome).catch(recover) : outcome;
  } catch (error) {
    return recover(error);
  }
}

/** Lets go of a promise that nobody will await, without leaving an unhandled rejection. */
export function abandon(value: unknown): void {
  if (isThenable(value)) value.then(undefined, () => {});
}
