import type { LoadedTool } from '../registry/loaded-tool';
import { onAbort } from '../support/abort';
import { remember } from '../support/objects';
import { Semaphore } from '../support/semaphore';
import { checkRange, type Guard, guard, invocationOf } from './guard';

/** Lets at most `limit` calls of a tool run at once. The others wait, in order of arrival. */
export function Concurrency(limit: number): Guard {
  checkRange('@Concurrency', limit, 1);
  const slotsByTool = new WeakMap<LoadedTool, Semaphore>();
  return guard('Concurrency', {
    async intercept(call, next) {
      const slots = remember(slotsByTool, call.tool, () => new Semaphore(limit));
      const hasSlot =
        slots.tryTake() || (await slots.wait((giveUp) => onAbort(call.context.signal, giveUp)));
      if (!hasSlot) return invocationOf(call).aborted();
      try {
        return await next();
      } finally {
        slots.release();
      }
    },
  });
}
