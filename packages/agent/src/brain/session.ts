import { abortScope, type AbortScope, onAbort, unlessAborted } from '../../../core/src';
import { orAbort } from '../run/abort';
import type { LockOptions, OperationOptions, Unlock } from './memory';

/** After an abort, how long the store may be silent before the caller stops waiting for it. */
const CALLER_PATIENCE_MS = 500;
/** And before the turn gives up its unanswered writes, and then its lock. */
const WRITE_PATIENCE_MS = 2000;

type Operation<T> = (options: OperationOptions) => Promise<T> | T;

/**
 * One turn's hold on a conversation. Every wait for the store goes through it, so that an abort
 * ends the turn even when the store never answers.
 */
export class Session {
  /** Why the brain itself stopped the run, if it did. */
  stop: { state: 'failed' | 'aborted'; error: Error } | undefined;
  readonly #run: AbortScope;
  readonly #stalled = abortScope();
  readonly #over = abortScope();
  readonly #unanswered = new Set<Promise<unknown>>();
  #timers: ReturnType<typeof setTimeout>[] = [];

  constructor(signal: AbortSignal | undefined) {
    this.#run = abortScope(signal);
    onAbort(this.signal, () => this.#restartTimers());
  }

  /** Aborts when the caller's does, or when the brain stops the run. */
  get signal(): AbortSignal {
    return this.#run.signal;
  }

  stopRun(state: 'failed' | 'aborted', error: Error): void {
    if (this.signal.aborted) return;
    this.stop = { state, error };
    this.#run.abort(error);
  }

  /**
   * Does the work under the lock. If the store stalls after an abort, `ifStalled` answers the
   * caller, and the work goes on alone to store what it can.
   */
  async hold<T>(
    lock: (options: LockOptions) => Promise<Unlock>,
    work: () => Promise<T>,
    ifStalled: () => Promise<T>,
  ): Promise<T> {
    const { signal } = this;
    try {
      const onLost = (cause: Error) => this.stopRun('failed', cause);
      const unlock = await orAbort(lock({ signal, onLost }), signal, (late) => late());
      let isDone = false;
      const working = work();
      const closing = working.finally(() => {
        isDone = true;
        return this.#close(unlock);
      });
      const answer = await unlessAborted<[T] | undefined>(
        closing.then((value) => [value]),
        this.#stalled.signal,
        () => undefined,
      );
      return answer ? answer[0] : await (isDone ? working : ifStalled());
    } finally {
      this.#run.release();
    }
  }

  read<T>(operation: Operation<T>): Promise<T> {
    return this.#ask(operation, this.#stalled.signal);
  }

  write<T>(operation: Operation<T>): Promise<T> {
    return this.#ask(operation, this.#over.signal);
  }

  /** For a write that the chain waits for, which must not outlast the caller's patience. */
  unlessStalled<T>(writing: Promise<T>): Promise<T> {
    return orAbort(writing, this.#stalled.signal);
  }

  async #ask<T>(operation: Operation<T>, signal: AbortSignal): Promise<T> {
    signal.throwIfAborted();
    return this.#watch(orAbort(operation({ signal }), signal));
  }

  /** A write that is merely slow lands before the next turn begins. */
  async #close(unlock: Unlock): Promise<void> {
    await Promise.allSettled(this.#unanswered);
    this.#over.abort(this.signal.reason);
    await this.#watch(unlock());
  }

  #watch<T>(answer: Promise<T>): Promise<T> {
    this.#unanswered.add(answer);
    if (this.#unanswered.size === 1) this.#restartTimers();
    return answer.finally(() => {
      this.#unanswered.delete(answer);
      this.#restartTimers();
    });
  }

  #restartTimers(): void {
    const { aborted, reason } = this.signal;
    if (!aborted) return;
    for (const timer of this.#timers.splice(0)) clearTimeout(timer);
    if (this.#unanswered.size === 0) return;
    this.#timers = [
      setTimeout(() => this.#stalled.abort(reason), CALLER_PATIENCE_MS),
      setTimeout(() => this.#over.abort(reason), WRITE_PATIENCE_MS),
    ];
  }
}
