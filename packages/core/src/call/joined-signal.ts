import { type AbortScope, abortScope, type LazySignal, onAbort } from '../support/abort';
import type { ToolContext } from './context';

/** Aborts with a call's own signal or with one that an interceptor added, whichever is first. */
export class JoinedSignal implements LazySignal {
  #scope: AbortScope | undefined;
  #stopWatching: (() => void) | undefined;
  #isReleased = false;

  constructor(
    private readonly outer: ToolContext,
    private readonly added: AbortSignal | LazySignal,
  ) {}

  get aborted(): boolean {
    return this.added.aborted || this.outer.isAborted;
  }

  create(): AbortSignal {
    if (this.#scope) return this.#scope.signal;
    const scope = (this.#scope = abortScope(this.outer.canAbort ? this.outer.signal : undefined));
    const added = 'create' in this.added ? this.added.create() : this.added;
    this.#stopWatching = onAbort(added, () => scope.abort(added.reason));
    if (this.#isReleased) this.release();
    return scope.signal;
  }

  /** Unties it from both, so that a long-lived signal holds on to nothing. */
  release(): void {
    this.#isReleased = true;
    this.#stopWatching?.();
    this.#scope?.release();
  }
}
