import { runsAsShown } from '../arguments/final-form';
import { snapshot } from '../arguments/snapshot';
import type { Params } from '../schema/params';
import type { ToolInterceptor } from './interceptor';

/** Stands innermost, and asks a guard again unless the arguments are still those that it `passed`. */
export function recheckBy(
  guard: ToolInterceptor,
  params: Params,
  passed: unknown,
): ToolInterceptor {
  const judged = snapshot(passed);
  return {
    intercept: (call, next) =>
      guard.intercept && !runsAsShown(params, judged, snapshot(call.arguments))
        ? guard.intercept(call, next)
        : next(),
  };
}
