import { type LazySignal, unlessAborted } from '../support/abort';
import { andThen, attempt, isThenable, type MaybePromise } from '../support/maybe-async';
import { preview } from '../support/text';
import type { ToolReturn } from '../types/tool-return';
import { execute } from './execute';
import type { HookCall } from './hook-call';
import type { Next, ToolInterceptor } from './interceptor';
import type { Invocation } from './invocation';
import { JoinedSignal } from './joined-signal';
import { recheckBy } from './recheck';
import { isToolReturn } from './tool-return';

type Outcome = MaybePromise<ToolReturn>;

/** Nests the `intercept` hooks from `index` inwards, around the tool itself. */
export function intercept(
  invocation: Invocation,
  call: HookCall,
  hooks = invocation.tool.hooks.intercept,
  index = 0,
): Outcome {
  const interceptor = hooks[index];
  if (interceptor === undefined) return execute(invocation, call);

  const next: Next = (replacement, options) => {
    const inner = replacement && replacement !== call ? call.with(replacement) : call;
    const { tool } = invocation;
    // Only a later hook of the tool's own can change the arguments, and a recheck is none of those.
    const all =
      options?.recheck && index + 1 < tool.hooks.intercept.length
        ? [...hooks, recheckBy(interceptor, tool.definition.params, inner.arguments)]
        : hooks;
    const outcome = options?.signal
      ? interceptUnder(options.signal, invocation, inner, all, index + 1)
      : intercept(invocation, inner, all, index + 1);
    return invocation.isSync ? outcome : Promise.resolve(outcome);
  };
  return attempt(
    () =>
      invocation.after(interceptor.intercept?.(call, next), (result) => {
        if (!isToolReturn(result)) {
          const message = `An interceptor must return a ToolReturn, but one gave ${preview(result)}.`;
          return invocation.failed({ code: 'invalid_return', message });
        }
        if (result.error?.code === 'approval_required') invocation.held ??= call;
        return invocation.adopted(result);
      }),
    (error) => invocation.threw(error),
  );
}

/** Runs what is inside under both the call's signal and an interceptor's. */
function interceptUnder(
  signal: AbortSignal | LazySignal,
  invocation: Invocation,
  call: HookCall,
  hooks: readonly ToolInterceptor[],
  index: number,
): Outcome {
  const both = new JoinedSignal(call.context, signal);
  const inner = call.with({ context: call.context.derive(both) });
  let outcome = intercept(invocation, inner, hooks, index);
  if (isThenable(outcome) && !('create' in signal)) {
    outcome = unlessAborted(outcome, signal, () => invocation.aborted());
  }
  return andThen(outcome, (result) => {
    both.release();
    return result;
  });
}
