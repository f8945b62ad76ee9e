import { unlessAborted } from '../../../core/src';
import type { Unlock } from './memory';

/** Lets the runs of one conversation take turns within a process, in order of arrival. */
export class TurnQueue {
  readonly #lasts = new Map<string, Promise<void>>();

  /** Whether anyone holds, or waits for, this conversation. */
  isBusy(conversationId: string): boolean {
    return this.#lasts.has(conversationId);
  }

  async lock(conversationId: string, signal?: AbortSignal): Promise<Unlock> {
    signal?.throwIfAborted();
    const before = this.#lasts.get(conversationId) ?? Promise.resolve();
    let release = () => {};
    const held = new Promise<void>((resolve) => (release = resolve));
    const last: Promise<void> = Promise.all([before, held]).then(() => {
      if (this.#lasts.get(conversationId) === last) this.#lasts.delete(conversationId);
    });
    this.#lasts.set(conversationId, last);

    await (signal ? unlessAborted(before, signal, () => undefined) : before);
    if (signal?.aborted) {
      release();
      throw signal.reason;
    }
    return () => {
      release();
      return last;
    };
  }
}
