import type { ToolContext } from '../call/context';
import { toolReturn } from '../call/tool-return';
import { andThen } from '../support/maybe-async';
import { checkFunction, type Guard, guard } from './guard';

/**
 * Holds a call until a person approves it. `when` limits that to some calls.
 *
 * `when` gets the validated arguments as they reach the guard. If an inner hook then changes them,
 * it is asked again of those that would run. If it throws, the tool does not run.
 *
 * Where nobody can be asked, as through a `Neural` or with `canAskApproval: false`, the answer is
 * `denied`. The calls that a tool makes never inherit its approval.
 *
 * A call with `approvedArguments` runs with exactly those. If an `intercept` hook then changes a
 * field, the call is `denied`. A hook may still add a field that the schema does not name, such as
 * a client. If the schema has gained or lost one of the call's fields since the approval, the
 * reviewer is asked again. A default that cannot be written as input, such as one behind a
 * transform, must be given by the model, which is told so.
 *
 * @example
 * ```ts
 * import { RequireApproval, Tool, ToolRegistry } from 'toolwright';
 *
 * @Tool({ description: 'Deletes the account.' })
 * @RequireApproval()
 * class Forget {
 *   run() {
 *     return 'Deleted.';
 *   }
 * }
 *
 * const registry = new ToolRegistry().register(Forget);
 * console.log((await registry.call({ name: 'forget' })).error?.code); // => approval_required
 * console.log((await registry.call({ name: 'forget' }, { approved: true })).origin); // => Deleted.
 * ```
 */
export function RequireApproval<Arguments = Record<string, unknown>, Deps = unknown>(
  when: (args: Arguments, context: ToolContext<Deps>) => boolean | Promise<boolean> = () => true,
): Guard {
  checkFunction('@RequireApproval', when, 'the arguments, or nothing');
  return guard('RequireApproval', {
    intercept(call, next) {
      if (call.approved) return next();
      const needs = when(call.arguments as Arguments, call.context as ToolContext<Deps>);
      return andThen(needs, (isNeeded) => {
        if (!isNeeded) return next(call, { recheck: true });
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
