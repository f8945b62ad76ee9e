import { andThen, attempt, type MaybePromise } from '../support/maybe-async';
import type { ServedCall } from './context';
import type { CallTarget } from './target';

/** Whether every `allowsCaller` hook of a tool passes. One that throws refuses, and is logged. */
export function isAllowed(
  tool: CallTarget,
  deps: unknown,
  call?: ServedCall,
): MaybePromise<boolean> {
  const passesFrom = (index: number): MaybePromise<boolean> => {
    const interceptor = tool.hooks.allowsCaller[index];
    if (interceptor === undefined) return true;
    const verdict =
      (call && interceptor.allowsCall?.(call)) ?? interceptor.allowsCaller?.(deps, tool);
    return andThen(verdict, (allowed) => allowed === true && passesFrom(index + 1));
  };
  return attempt(
    () => passesFrom(0),
    (error) => {
      tool.settings.logger.error(`An access rule of ${tool.name} threw, so it refused.`, error);
      return false;
    },
  );
}
