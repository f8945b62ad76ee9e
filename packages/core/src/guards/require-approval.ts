import type { ToolContext } from '../call/context';
import { toolReturn } from '../call/tool-return';
import { andThen } from '../support/maybe-async';
import { checkFunction, type Guard, guard } from './guard';

/** Holds a call until a person approves it. `when` limits that to some calls. */
export function RequireApproval<Arguments = Record<string, unknown>, Deps = unknown>(
  when: (args: Arguments, context: ToolContext<Deps>) => boolean | Promise<boolean> = () => true,
): Guard {
  checkFunction('@RequireApproval', when, 'the arguments, or nothing');
  return guard('RequireApproval', {
    intercept(call, next) {
      if (call.approved) return next();
      const needs = when(call.arguments as Arguments, call.context as ToolContext<Deps>);
      return andThen(needs, (isNeeded) => {
        if (!isNeeded) return next();
        const held = `${call.tool.name} needs a person's approval, and has not run.`;
        return toolReturn({
          error: call.canAskApproval
            ? { code: 'approval_required', message: held }
            : { code: 'denied', message: `${held} Nobody can be asked from here.` },
        });
      });
    },
  });
}
