import { type AbortScope, abortScope, type LazySignal } from '../../core/src';

/** Cancels one call on a worker. It makes a signal only if the tool asks for one. */
export class Cancellation implements LazySignal {
  aborted = false;
  #reason: unknown;
  #scope: AbortScope | undefined;
  #stopWaiting = () => {};

  create(): AbortSignal {
    this.#scope ??= abortScope();
    if (this.aborted) this.#scope.abort(this.#reason);
    return this.#scope.signal;
  }

  abort(reason: unknown): void {
    if (this.aborted) return;
    this.aborted = true;
    this.#reason = reason;
    this.#scope?.abort(reason);
    this.#stopWaiting();
  }

  /** Resolves to undefined on a cancellation, even if the tool goes on. */
  race<T>(work: Promise<T>): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      this.#stopWaiting = () => resolve(undefined);
      if (this.aborted) resolve(undefined);
      work.then(resolve, reject);
    });
  }
}
