import type { ToolContext } from '../call/context';
import { invalidOption } from '../declare/options';
import { andThen } from '../support/maybe-async';
import { type Guard, guard, invocationOf } from './guard';

/** Holds a call until a person approves it. `when` limits that to some calls. */
export function RequireApproval<Arguments = Record<string, unknown>, Deps = unknown>(
  when?: (args: Arguments, context: ToolContext<Deps>) => boolean | Promise<boolean>,
): Guard {
  if (when !== undefined && typeof when !== 'function') {
    throw invalidOption('@RequireApproval', 'pass a function of the arguments, or nothing');
  }
  return guard('RequireApproval', {
    intercept(call, next) {
      const invocation = invocationOf(call);
      const { approved, canAskApproval = true } = invocation.options;
      if (approved === true) return next();

      const needs = when
        ? when(call.arguments as Arguments, call.context as ToolContext<Deps>)
        : true;
      return andThen(needs, (isNeeded) => {
        if (!isNeeded) return next();
        const held = `${call.tool.name} needs a person's approval, and has not run.`;
        return invocation.failed(
          canAskApproval
            ? { code: 'approval_required', message: held }
            : { code: 'denied', message: `${held} Nobody can be asked from here.` },
        );
      });
    },
  });
}
