import { CANCELLED_BEFORE_RUN, toolReturn } from '../call/tool-return';
import { onAbort } from '../support/abort';
import { remember } from '../support/objects';
import { Semaphore } from '../support/semaphore';
import type { LoadedTool } from '../types/tool';
import { checkRange, type Guard, guard } from './guard';

/** Lets at most `limit` calls of a tool run at once. The others wait, in order of arrival. */
export function Concurrency(limit: number): Guard {
  checkRange('@Concurrency', limit, 1);
  const slotsByTool = new WeakMap<LoadedTool, Semaphore>();
  return guard('Concurrency', {
    async intercept(call, next) {
      const slots = remember(slotsByTool, call.tool, () => new Semaphore(limit));
      const hasSlot =
        slots.tryTake() || (await slots.wait((giveUp) => onAbort(call.context.signal, giveUp)));
      if (!hasSlot)
        return toolReturn({ error: { code: 'aborted', message: CANCELLED_BEFORE_RUN } });
      try {
        return await next();
      } finally {
        slots.release();
      }
    },
  });
}
