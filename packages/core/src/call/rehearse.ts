// Parts of a call's path, for a value that must be judged before any call is made. Nothing here
// runs a tool, or is heard of in an event.
import { checkArguments, isWrapped } from '../arguments/check';
import { finalForm } from '../arguments/final-form';
import { ArgumentFault } from '../arguments/limits';
import { readArguments } from '../arguments/read';
import { pointerTo } from '../schema/json-schema';
import { WRAPPER_FIELD } from '../schema/root';
import { canonicalJson, cloneJson, getOwn, isRecord, setOwn } from '../support/objects';
import { preview } from '../support/text';
import type { CallContext } from '../types/tool';
import type { ToolIssue, ToolRepair } from '../types/tool-return';
import { bindToApproval } from './approval';
import { ToolContext } from './context';
import { checkAnswer } from './declared-result';
import { HookCall } from './hook-call';
import { Invocation } from './invocation';
import type { CallTarget } from './target';
import { isFinished } from './tool-return';

/** What a rehearsal found, or what is wrong. */
export type Rehearsed<Found> = (Found & { problem?: undefined }) | { problem: string };

interface Valid {
  /** As JSON, after repair. */
  json: unknown;
  value: unknown;
  repairs: ToolRepair[];
}

/** Parses, mends and validates arguments. */
export function rehearseArguments(tool: CallTarget, given: unknown): Promise<Rehearsed<Valid>> {
  const asInACall = (error: unknown) =>
    new Invocation(tool, undefined, given, {}).threw(error).resultForLlm;
  return orProblem(asInACall, () => validate(tool, given));
}

/**
 * Takes a call as far as its `intercept` hooks, and asks no access rule. It throws what reading the
 * arguments, a hook or a validator throws. `isApproved` says whether an approval would still hold.
 */
export async function rehearseCall(
  tool: CallTarget,
  given: unknown,
  options: CallContext,
): Promise<{ issues: ToolIssue[]; isApproved: boolean; json?: unknown }> {
  const { currentToolCallId, approvedArguments } = options;
  // At this depth, a call that a hook makes of another tool is refused.
  const invocation = new Invocation(tool, currentToolCallId, given, {
    ...options,
    depth: Infinity,
  });
  invocation.json = readArguments(given, invocation);
  const call = await afterHooks(invocation);
  invocation.json = approvedArguments === undefined ? call.arguments : cloneJson(approvedArguments);
  const verdict = await checkArguments(tool.definition.params, invocation);
  if (!verdict.ok) return { issues: verdict.issues(), isApproved: false };
  if (approvedArguments !== undefined) await bindToApproval(invocation, verdict.value);
  return { issues: [], isApproved: invocation.isApproved, json: invocation.json };
}

/**
 * Gives the final form of a reviewer's version of the arguments that were `shown`. Those have been
 * through the `prepare` hooks, so the edit runs as it is, unless a hook would take a change back.
 */
export function rehearseEdit(
  tool: CallTarget,
  { shown, edit }: { shown: unknown; edit: unknown },
  options: CallContext,
): Promise<Rehearsed<{ json: unknown }>> {
  return orProblem(keptFromReviewer(tool), async () => {
    const read = readArguments(edit, new Invocation(tool, undefined, edit, options));
    const versions = {
      shown,
      preparedShown: await prepare(tool, shown, options),
      preparedEdit: await prepare(tool, read, options),
    };
    const { json, value } = await validate(tool, underHooks(read, versions, ''));
    const { params } = tool.definition;
    const root = isWrapped(params) ? Object(json)[WRAPPER_FIELD] : json;
    const final = await finalForm(params, root, value);
    if (final.unshown !== undefined) throw new Problem(`${final.unshown} needs a value`);
    return { json: isWrapped(params) ? { [WRAPPER_FIELD]: final.json } : final.json };
  });
}

/** Says whether a value could be a tool's result. */
export function rehearseResult(tool: CallTarget, value: unknown): Promise<Rehearsed<object>> {
  return orProblem(keptFromReviewer(tool), async () => {
    if (isFinished(value) && !value.ok) return {};
    const verdict = await checkAnswer(tool, isFinished(value) ? value.origin : value);
    if (!verdict.ok) throw invalid(verdict.issues);
    return {};
  });
}

/** What is wrong with the value, in our own words. */
class Problem extends Error {}

function orProblem<Found>(
  wordThrown: (error: unknown) => string,
  rehearse: () => Promise<Found>,
): Promise<Rehearsed<Found>> {
  return (rehearse() as Promise<Rehearsed<Found>>).catch((error: unknown) => {
    const isOurs = error instanceof Problem || error instanceof ArgumentFault;
    return { problem: (isOurs ? error.message : wordThrown(error)).replace(/\.$/, '') };
  });
}

/** The refusal of a decision goes to a browser, for which a thrown error is not written. */
const keptFromReviewer = (tool: CallTarget) => (error: unknown) => {
  tool.settings.logger.error(`A decision on ${tool.name} could not be checked.`, error);
  return 'its check failed with an error, which was logged';
};

async function validate(tool: CallTarget, given: unknown): Promise<Valid> {
  const invocation = new Invocation(tool, undefined, given, {});
  invocation.json = readArguments(given, invocation);
  const verdict = await checkArguments(tool.definition.params, invocation);
  const { json, repairs = [] } = invocation;
  if (verdict.ok) return { json, value: verdict.value, repairs };
  throw invalid(verdict.issues());
}

function invalid(issues: ToolIssue[]): Error {
  const lines = issues.map(
    ({ path, expected, received }) =>
      `${path && `at ${path}, `}expected ${expected}, got ${received}`,
  );
  return new Problem(lines.join('; '));
}

/** The arguments after the `prepare` hooks, a worker's included. */
async function prepare(tool: CallTarget, json: unknown, options: CallContext): Promise<unknown> {
  const invocation = new Invocation(tool, options.currentToolCallId, cloneJson(json), options);
  const call = await afterHooks(invocation);
  const { holdFarSide } = tool.definition;
  if (!holdFarSide) return call.arguments;
  const { value } = await validate(tool, call.arguments);
  const { error } = await holdFarSide(value, call.context);
  if (error?.code === 'invalid_arguments') throw new Problem(error.message);
  if (error?.code !== 'approval_required') throw new Error(error?.message);
  return invocation.json;
}

async function afterHooks(invocation: Invocation): Promise<HookCall> {
  const { tool, json, options } = invocation;
  let call = new HookCall(invocation, json, new ToolContext(options, invocation));
  for (const interceptor of tool.hooks.prepare) {
    const replacement = await interceptor.prepare?.(call);
    if (replacement) call = call.with(replacement);
  }
  return call;
}

type Versions = Record<'shown' | 'preparedShown' | 'preparedEdit', unknown>;

/**
 * A hook that leaves a shown field alone but changes its edit is a rule, such as a cap or a fixed
 * tenant. It may fill in a field that the edit lacks, and otherwise the edit is refused.
 */
function underHooks(edit: unknown, versions: Versions, path: string): unknown {
  const { shown, preparedShown, preparedEdit } = versions;
  if (isSame(edit, preparedEdit)) return edit;
  // A field that was not edited may still fall under a rule that reads another.
  const isUnedited = isSame(edit, shown);
  if (isUnedited && isSame(preparedShown, preparedEdit)) return edit;
  if (isRecord(edit) && isRecord(preparedEdit)) {
    const fields: Record<string, unknown> = {};
    for (const key of Object.keys({ ...edit, ...preparedEdit })) {
      const at = (value: unknown) => (isRecord(value) ? getOwn(value, key) : undefined);
      const inner = {
        shown: at(shown),
        preparedShown: at(preparedShown),
        preparedEdit: at(preparedEdit),
      };
      const field = underHooks(at(edit), inner, path + pointerTo(key));
      if (field !== undefined) setOwn(fields, key, field);
    }
    return fields;
  }
  const convertsShown = !isSame(shown, preparedShown);
  // It gives one value whatever the field held, though not the one shown: these are other `deps`.
  const isFixed = !isSame(preparedEdit ?? null, null) && isSame(preparedShown, preparedEdit);
  if (convertsShown && !isFixed) return edit;
  if (edit === undefined) return convertsShown ? shown : preparedEdit;
  const change = preparedEdit === undefined ? 'remove' : `put ${preview(preparedEdit)} for`;
  throw new Problem(`a prepare hook would ${change} ${path || 'them'}`);
}

const isSame = (a: unknown, b: unknown) => canonicalJson(a) === canonicalJson(b);
