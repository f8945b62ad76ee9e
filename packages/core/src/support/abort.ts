interface Watch {
  listeners: Set<() => void>;
  /** The real listener. A scope's own signal needs none, as the scope knows when it aborts. */
  notify?: () => void;
}

const watches = new WeakMap<AbortSignal, Watch>();

/**
 * Calls `listener` when `signal` aborts, at once if it already has, and returns a way to stop.
 * Any number of calls share one real listener, which is cheaper and sets off no leak warning.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal === undefined || signal.aborted) {
    if (signal) listener();
    return () => {};
  }
  const { listeners, notify } = watches.get(signal) ?? startWatching(signal);
  listeners.add(listener);
  return () => {
    if (!listeners.delete(listener) || listeners.size > 0 || !notify) return;
    watches.delete(signal);
    signal.removeEventListener('abort', notify);
  };
}

function startWatching(signal: AbortSignal): Watch {
  const listeners = new Set<() => void>();
  const watch = { listeners, notify: () => listeners.forEach((listener) => listener()) };
  watches.set(signal, watch);
  signal.addEventListener('abort', watch.notify, { once: true });
  return watch;
}

export interface AbortScope {
  signal: AbortSignal;
  abort(reason?: unknown): void;
  /** Unties the scope from its parent, so that a long-lived parent holds on to nothing. */
  release(): void;
}

/** A signal that follows `parent` and can also be aborted on its own. */
export function abortScope(parent?: AbortSignal): AbortScope {
  const controller = new AbortController();
  const { signal } = controller;
  allowManyListeners(signal);
  const listeners = new Set<() => void>();
  watches.set(signal, { listeners });
  const abort = (reason?: unknown) => {
    if (signal.aborted) return;
    controller.abort(reason);
    for (const listener of listeners) listener();
  };
  return { signal, abort, release: onAbort(parent, () => abort(parent?.reason)) };
}

/** Every call of a batch may listen. That is no leak, but Node.js would warn of one. */
function allowManyListeners(signal: AbortSignal): void {
  try {
    globalThis.process.getBuiltinModule('node:events').setMaxListeners(0, signal);
  } catch {
    // Other runtimes, and a simulated DOM, have no limit to lift.
  }
}

/** Settles as `work` does, or with `whenAborted()` as soon as the signal aborts. */
export function unlessAborted<T>(
  work: PromiseLike<T>,
  signal: AbortSignal,
  whenAborted: () => T,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => resolve(whenAborted()));
    work.then(
      (value) => {
        stop();
        resolve(value);
      },
      (error: unknown) => {
        stop();
        reject(error);
      },
    );
  });
}

/** Waits for `ms`, or less if the signal aborts. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise<void>((resolve) => (timer = setTimeout(resolve, ms)));
  await unlessAborted(elapsed, signal, () => clearTimeout(timer));
}

/** Stands for a signal, which costs more than the rest of a call, until it is read. */
export interface LazySignal {
  readonly aborted: boolean;
  create(): AbortSignal;
}
