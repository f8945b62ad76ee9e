// What a reviewer is shown is what runs, whichever interceptor asked for the approval.
import { isWrapped } from '../arguments/check';
import { finalForm, runsAsShown } from '../arguments/final-form';
import { snapshot } from '../arguments/snapshot';
import { WRAPPER_FIELD } from '../schema/root';
import type { MaybePromise } from '../support/maybe-async';
import type { ToolFailure, ToolReturn } from '../types/tool-return';
import type { Invocation } from './invocation';

/** Puts the final arguments on a result that waits for approval. */
export function showForApproval(
  invocation: Invocation,
  result: ToolReturn,
): MaybePromise<ToolReturn> {
  const { held, json, hasStarted, tool } = invocation;
  if (result.error?.code !== 'approval_required' || !held || hasStarted) return result;
  const { params, holdFarSide } = tool.definition;
  if (holdFarSide) {
    return invocation.after(holdFarSide(held.arguments, held.context), (far) =>
      far.error?.code === 'approval_required'
        ? { ...result, meta: invocation.meta() }
        : invocation.adopted(far),
    );
  }
  const given = isWrapped(params) ? (json as Record<string, unknown>)[WRAPPER_FIELD] : json;
  return invocation.after(finalForm(params, given, held.arguments), (shown) => ({
    ...result,
    meta: { ...result.meta, arguments: invocation.inAdvertisedShape(shown) },
  }));
}

/** Holds a call that a guard in another process has asked about. */
export function hold(invocation: Invocation, call: Invocation['held']): MaybePromise<ToolReturn> {
  invocation.held = call;
  const message = `${invocation.tool.name} needs a person's approval, and has not run.`;
  return showForApproval(invocation, invocation.failed({ code: 'approval_required', message }));
}

/** Notes the approved value before any interceptor can replace it, or change it in place. */
export function bindToApproval(invocation: Invocation, value: unknown): void {
  invocation.approval = { shown: snapshot(value) };
}

/** The refusal of an approved call whose arguments an interceptor has changed since. */
export function refuseUnapproved(invocation: Invocation, value: unknown): ToolFailure | undefined {
  const { approval, hasStarted, tool } = invocation;
  // In a further attempt, only the tool itself has touched them.
  if (approval === undefined || (hasStarted && value === approval.cleared)) return undefined;
  if (runsAsShown(tool.definition.params, approval.shown, snapshot(value))) {
    approval.cleared = value;
    return undefined;
  }
  tool.settings.logger.error(
    `An interceptor changed the approved arguments of ${tool.name}, so the call was denied. ` +
      `Change arguments in a prepare hook, whose result the reviewer sees.`,
  );
  const message = `${tool.name} has not run: its arguments changed after they were approved.`;
  return invocation.failed({ code: 'denied', message });
}
