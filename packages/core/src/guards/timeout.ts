import { OUTCOME_UNKNOWN, toolReturn } from '../call/tool-return';
import { onAbort } from '../support/abort';
import { isThenable } from '../support/maybe-async';
import { MAX_TIMER_MS } from '../support/options';
import type { ToolReturn } from '../types/tool-return';
import { checkRange, type Guard, guard } from './guard';

/**
 * Answers after `ms` even if the tool ignores its signal, and says that the outcome is unknown.
 *
 * It aborts `ctx.signal`, but cannot interrupt synchronous code. It times only what is inside it:
 * below `Retry` that is each attempt, and above it all of them. Validation is not timed, and a
 * stream is timed as a whole. Where several apply, the shortest ends the call.
 *
 * @example
 * ```ts
 * import { Timeout, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Never answers.' })
 * @Timeout(10)
 * class Hang {
 *   run() {
 *     return new Promise(() => {});
 *   }
 * }
 *
 * const result = await new ToolRegistry().register(Hang).call({ name: 'hang' });
 * console.log(result.error?.code); // => timeout
 * ```
 */
export function Timeout(ms: number): Guard {
  checkRange('@Timeout', ms, 1, MAX_TIMER_MS);
  return guard('Timeout', {
    intercept(call, next) {
      const controller = new AbortController();
      const signal = { aborted: false, create: () => controller.signal };
      const startedAt = performance.now();
      const outcome = next(call, { signal });
      if (!isThenable(outcome)) return outcome;

      return new Promise<ToolReturn>((resolve) => {
        const answer = (result: ToolReturn) => {
          clearTimeout(timer);
          stopWatching();
          resolve(result);
        };
        // What the tool did before its first wait has used up time too.
        const msLeft = Math.max(0, ms - Math.floor(performance.now() - startedAt));
        const timer = setTimeout(() => {
          const message = `${call.tool.name} did not answer within ${ms} ms. ${OUTCOME_UNKNOWN}`;
          const cause = new DOMException(message, 'TimeoutError');
          signal.aborted = true;
          controller.abort(cause);
          answer(toolReturn({ error: { code: 'timeout', message, cause } }));
        }, msLeft);
        // An aborted call has been answered, so its timer must not keep the process alive.
        const { context } = call;
        const stopWatching = onAbort(context.canAbort ? context.signal : undefined, () =>
          timer.unref?.(),
        );
        void outcome.then(answer);
      });
    },
  });
}
