import { abortScope } from './abort';

/** Hands a value to the reader, and resolves once the reader asks for the one after it. */
export type Send<T> = (value: T) => Promise<void>;

/**
 * Turns work that pushes values into an iterator. The work starts at the first read. Leaving the
 * iterator aborts the work's signal, even during a pending read, and waits for it only if told to.
 */
export function channel<T>(
  parent: AbortSignal | undefined,
  work: (send: Send<T>, signal: AbortSignal) => Promise<unknown>,
  { waitOnLeave = false } = {},
): AsyncGenerator<T, void> {
  let queue: { value: T; taken: () => void }[] = [];
  let batch = queue;
  let wake = () => {};
  let ended = false;
  let left = false;

  const send: Send<T> = (value) =>
    new Promise((taken) => {
      if (left) return taken();
      queue.push({ value, taken });
      wake();
    });

  async function* read(): AsyncGenerator<T, void> {
    const scope = abortScope(parent);
    const running = work(send, scope.signal);
    const end = () => {
      ended = true;
      scope.release();
      wake();
    };
    const settled = running.then(end, end);
    try {
      while (!left && (queue.length > 0 || !ended)) {
        if (queue.length === 0) await new Promise<void>((resolve) => (wake = resolve));
        [batch, queue] = [queue, []];
        for (const { value, taken } of batch) {
          yield value;
          taken();
        }
      }
      if (!left) await running;
    } finally {
      left = true;
      if (!ended) scope.abort();
      for (const { taken } of [...batch, ...queue]) taken();
      if (waitOnLeave) await settled;
    }
  }

  const iterator = read();
  const close = iterator.return.bind(iterator);
  // A generator queues `return` behind a pending `next`, so that read has to be woken first.
  iterator.return = (value) => {
    left = true;
    wake();
    return close(value);
  };
  return iterator;
}
