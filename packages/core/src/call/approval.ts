// What a reviewer is shown is what runs, whichever interceptor asked for the approval.
import { isWrapped } from '../arguments/check';
import { haveSameFields } from '../arguments/fields';
import { finalForm, runsAsShown } from '../arguments/final-form';
import { snapshot } from '../arguments/snapshot';
import { issueAt } from '../schema/explain';
import { pointerTo } from '../schema/json-schema';
import { WRAPPER_FIELD } from '../schema/root';
import type { MaybePromise } from '../support/maybe-async';
import type { ToolFailure, ToolReturn } from '../types/tool-return';
import type { Invocation } from './invocation';

/** Whether the result only says that the call waits, for an approval or for an answer. */
export function isWaiting({ awaitsResult }: Invocation, { error }: ToolReturn): boolean {
  return error?.code === 'approval_required' || (awaitsResult && error?.code === 'result_required');
}

/** Puts the final arguments on a result that waits. */
export function showForApproval(
  invocation: Invocation,
  result: ToolReturn,
): MaybePromise<ToolReturn> {
  const { held, hasStarted, tool } = invocation;
  if (!isWaiting(invocation, result) || !held || hasStarted) return result;
  const { params, holdFarSide } = tool.definition;
  if (holdFarSide) {
    return invocation.after(holdFarSide(held.arguments, held.context), (far) =>
      far.error?.code === 'approval_required'
        ? { ...result, meta: invocation.meta() }
        : invocation.adopted(far),
    );
  }
  return invocation.after(finalForm(params, rootOf(invocation), held.arguments), (shown) => {
    if (shown.unshown === undefined) {
      const args = invocation.inAdvertisedShape(shown.json);
      return { ...result, meta: { ...result.meta, arguments: args } };
    }
    // Once the model has written the field itself, the reviewer can be shown it.
    const path = (isWrapped(params) ? pointerTo(WRAPPER_FIELD) : '') + shown.unshown;
    const expected = 'a value, as a call that needs approval cannot leave this one to its default';
    return invocation.invalid([issueAt(path, expected, undefined)]);
  });
}

function rootOf({ json, tool }: Invocation): unknown {
  return isWrapped(tool.definition.params) ? Object(json)[WRAPPER_FIELD] : json;
}

/** Holds a call that a guard in another process has asked about. */
export function hold(invocation: Invocation, call: Invocation['held']): MaybePromise<ToolReturn> {
  invocation.held = call;
  const message = `${invocation.tool.name} needs a person's approval, and has not run.`;
  return showForApproval(invocation, invocation.failed({ code: 'approval_required', message }));
}

/** Holds a valid call of an external tool, which has passed its interceptors. */
export function holdForResult(invocation: Invocation, call: Invocation['held']): ToolFailure {
  invocation.held = call;
  invocation.awaitsResult = true;
  const message = `${invocation.tool.name} waits for its answer.`;
  return invocation.failed({ code: 'result_required', message });
}

/**
 * Notes the approved value before any interceptor can replace it, or change it in place. If the
 * schema now adds or drops a field, as after a deploy, this is not the call that was approved.
 */
export function bindToApproval(invocation: Invocation, value: unknown): MaybePromise<void> {
  const { params, holdFarSide } = invocation.tool.definition;
  const approved = rootOf(invocation);
  invocation.approvedValue = snapshot(value);
  if (holdFarSide) return;
  return invocation.after(finalForm(params, approved, value), ({ json, unshown }) => {
    if (unshown === undefined && haveSameFields(json, approved)) return;
    invocation.isApproved = false;
    invocation.approvedValue = undefined;
  });
}

/** The refusal of an approved call whose arguments have been changed since. */
export function refuseUnapproved(invocation: Invocation, value: unknown): ToolFailure | undefined {
  const { approvedValue, hasStarted, tool } = invocation;
  if (approvedValue === undefined) return undefined;
  if (runsAsShown(tool.definition.params, approvedValue, snapshot(value))) return undefined;
  tool.settings.logger.error(
    `An interceptor, or an earlier attempt, changed the approved arguments of ${tool.name}, so ` +
      `the call was denied. Change arguments in a prepare hook, whose result the reviewer sees.`,
  );
  const what = hasStarted ? 'was not run again' : 'has not run';
  const message = `${tool.name} ${what}: its arguments changed after they were approved.`;
  return invocation.failed({ code: 'denied', message });
}
