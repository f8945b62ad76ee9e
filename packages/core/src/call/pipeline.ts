import { checkArguments } from '../arguments/check';
import { readArguments } from '../arguments/read';
import { unlessAborted } from '../support/abort';
import { isThenable, type MaybePromise } from '../support/maybe-async';
import { cloneJson } from '../support/objects';
import { isTracing } from '../support/telemetry';
import type { ToolReturn } from '../types/tool-return';
import { isAllowed } from './access';
import { bindToApproval, hold, isWaiting, showForApproval } from './approval';
import { audit } from './audit';
import { ToolContext } from './context';
import { HookCall } from './hook-call';
import { intercept } from './intercept';
import type { Invocation } from './invocation';
import { traceCall } from './trace-call';

type Outcome = MaybePromise<ToolReturn>;

/** The most calls that may lead to a call, tool to tool. */
const MAX_DEPTH = 32;

/**
 * The one path of every call: check access, parse, `prepare` hooks, validate, `intercept` hooks,
 * run. It never throws or rejects, and makes a promise only when something on the way does.
 */
export function runCall(invocation: Invocation): Outcome {
  const { events } = invocation.tool.settings;
  if (events.hasListened) {
    const { tool, callId, json } = invocation;
    events.emit('call', { toolName: tool.name, callId, arguments: json });
  }
  return isTracing() ? traceCall(invocation, runToEnd) : runToEnd(invocation);
}

function runToEnd(invocation: Invocation): Outcome {
  const { signal } = invocation.options;
  let outcome: Outcome;
  try {
    outcome = signal?.aborted ? invocation.aborted() : admit(invocation);
  } catch (error) {
    outcome = invocation.threw(error);
  }
  if (!isThenable(outcome)) return finish(invocation, outcome);

  if (signal) outcome = unlessAborted(outcome, signal, () => invocation.aborted());
  return outcome.then(
    (result) => finish(invocation, result),
    (error) => finish(invocation, invocation.threw(error)),
  );
}

function admit(invocation: Invocation): Outcome {
  const { tool, options } = invocation;
  if ((options.depth ?? 0) > MAX_DEPTH) {
    const message =
      `Calls between tools passed the depth limit of ${MAX_DEPTH} at ${tool.name}. ` +
      `They are probably calling each other in a loop.`;
    return invocation.failed({ code: 'depth_exceeded', message });
  }
  if (tool.hooks.allowsCaller.length === 0) return parse(invocation);
  return invocation.after(isAllowed(tool, options.deps, invocation), (allowed) =>
    allowed ? parse(invocation) : invocation.forbidden(),
  );
}

function parse(invocation: Invocation): Outcome {
  invocation.json = readArguments(invocation.json, invocation);
  const context = new ToolContext(invocation.options, invocation);
  return prepare(invocation, new HookCall(invocation, invocation.json, context), 0);
}

function prepare(invocation: Invocation, call: HookCall, index: number): Outcome {
  const interceptor = invocation.tool.hooks.prepare[index];
  if (interceptor === undefined) return validate(invocation, call);
  return invocation.after(interceptor.prepare?.(call), (replacement) =>
    prepare(invocation, replacement ? call.with(replacement) : call, index + 1),
  );
}

function validate(invocation: Invocation, call: HookCall): Outcome {
  const { approvedArguments } = invocation.options;
  const { params, holdFarSide } = invocation.tool.definition;
  // What a far side showed is in the form of its own schema, and it puts that in place itself.
  const keepsOwn = approvedArguments === undefined || holdFarSide !== undefined;
  invocation.json = keepsOwn ? call.arguments : cloneJson(approvedArguments);
  return invocation.after(checkArguments(params, invocation), (verdict) => {
    if (!verdict.ok) return invocation.invalid(verdict.issues());
    const { value } = verdict;
    if (approvedArguments === undefined) return perform(invocation, call.validated(value));
    return invocation.after(bindToApproval(invocation, value), () =>
      perform(invocation, call.validated(value)),
    );
  });
}

function perform(invocation: Invocation, call: HookCall): Outcome {
  if (invocation.options.holdsOnly) return hold(invocation, call);
  const outcome = intercept(invocation, call);
  const { hooks, external } = invocation.tool;
  if (hooks.intercept.length === 0 && !external) return outcome;
  return invocation.after(outcome, (result) => showForApproval(invocation, result));
}

function finish(invocation: Invocation, outcome: ToolReturn): ToolReturn {
  const result = invocation.shortened(outcome);
  const { settings, definition } = invocation.tool;
  const { options } = invocation;
  const isHeld = isWaiting(invocation, result) && (!invocation.toolAsked || definition.isImported);
  if (isHeld) options.onHeld?.();
  if (settings.events.hasListened) settings.events.emit('result', result);
  if (!(isHeld && options.wasAsked)) audit(settings, result, options, invocation);
  return result;
}
