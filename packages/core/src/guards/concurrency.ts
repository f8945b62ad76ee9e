import type { LoadedTool } from '../registry/loaded-tool';
import { onAbort } from '../support/abort';
import { remember } from '../support/objects';
import { checkRange, type Guard, guard, invocationOf } from './guard';

/** Lets at most `limit` calls of a tool run at once. The others wait, in order of arrival. */
export function Concurrency(limit: number): Guard {
  checkRange('@Concurrency', limit, 1);
  const slotsByTool = new WeakMap<LoadedTool, Slots>();
  return guard('Concurrency', {
    async intercept(call, next) {
      const slots = remember(slotsByTool, call.tool, () => new Slots(limit));
      const hasSlot = slots.tryTake() || (await slots.waitFor(call.context.signal));
      if (!hasSlot) return invocationOf(call).aborted();
      try {
        return await next();
      } finally {
        slots.release();
      }
    },
  });
}

class Slots {
  readonly #waiting = new Set<() => void>();

  constructor(private free: number) {}

  tryTake(): boolean {
    if (this.free === 0) return false;
    this.free--;
    return true;
  }

  /** Resolves to false, holding nothing, if the signal aborts first. */
  waitFor(signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const admit = () => {
        stopWatching();
        resolve(true);
      };
      this.#waiting.add(admit);
      const stopWatching = onAbort(signal, () => {
        this.#waiting.delete(admit);
        resolve(false);
      });
    });
  }

  release(): void {
    const [admit] = this.#waiting;
    if (admit === undefined) this.free++;
    else if (this.#waiting.delete(admit)) admit();
  }
}
