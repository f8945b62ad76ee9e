import { CANCELLED_BEFORE_RUN, toolReturn } from '../call/tool-return';
import { onAbort } from '../support/abort';
import { remember } from '../support/objects';
import { Semaphore } from '../support/semaphore';
import type { LoadedTool } from '../types/tool';
import { checkRange, type Guard, guard } from './guard';

/**
 * Lets at most `limit` calls of a tool run at once. The others wait, in order of arrival.
 *
 * It counts for each tool of each registry, in one process. Below `Timeout`, waiting counts as
 * time, and a tool that hangs keeps its slot. Above it, the slot is freed at the time-out, though
 * the tool may still be running. A tool that calls itself needs a slot for each level.
 *
 * @example
 * ```ts
 * import { Concurrency, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Prints a page, and counts the pages in the printer.' })
 * @Concurrency(1)
 * class Print {
 *   #pages = 0;
 *
 *   async run() {
 *     this.#pages++;
 *     await new Promise((resolve) => setTimeout(resolve, 5));
 *     return this.#pages--;
 *   }
 * }
 *
 * const registry = new ToolRegistry().register(Print);
 * const results = await registry.callAll([{ name: 'print' }, { name: 'print' }]);
 * console.log(results.map(({ origin }) => origin)); // => [ 1, 1 ]
 * ```
 */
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
