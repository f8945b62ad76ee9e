import { checkArguments } from '../arguments/check';
import { readArguments } from '../arguments/read';
import type { Verdict } from '../schema/validator';
import { unlessAborted } from '../support/abort';
import { attempt, isThenable, type MaybePromise } from '../support/maybe-async';
import { cloneJson } from '../support/objects';
import { preview } from '../support/text';
import { isTracing } from '../telemetry';
import { ToolContext } from './context';
import { execute } from './execute';
import type { ToolCall } from './interceptor';
import type { Invocation } from './invocation';
import { traceCall } from './trace-call';
import { isToolReturn, type ToolReturn, UNSET_META } from './tool-return';

type Outcome = MaybePromise<ToolReturn>;

/**
 * The one path of every call: parse, `prepare` hooks, validate, `intercept` hooks, run. It never
 * throws or rejects, and makes a promise only when something on the way does.
 */
export function runCall(invocation: Invocation): Outcome {
  const { events } = invocation.tool.host;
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
    outcome = signal?.aborted ? invocation.aborted() : parse(invocation);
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

function parse(invocation: Invocation): Outcome {
  const { tool, callId, reason, options } = invocation;
  invocation.json = readArguments(invocation.json, invocation);
  const context = new ToolContext(options, invocation);
  return prepare(invocation, { tool, callId, arguments: invocation.json, reason, context }, 0);
}

function prepare(invocation: Invocation, call: ToolCall, index: number): Outcome {
  const interceptor = invocation.tool.preparers[index];
  if (interceptor === undefined) return validate(invocation, call);
  const replacement = interceptor.prepare?.(call);
  if (!isThenable(replacement)) return prepared(invocation, call, replacement, index);
  if (invocation.isSync) invocation.refuseAsync(replacement);
  return Promise.resolve(replacement).then((ready) => prepared(invocation, call, ready, index));
}

function prepared(
  invocation: Invocation,
  call: ToolCall,
  replacement: ToolCall | void,
  index: number,
): Outcome {
  return prepare(
    invocation,
    replacement ? replace(invocation, call, replacement) : call,
    index + 1,
  );
}

function replace(invocation: Invocation, call: ToolCall, replacement: ToolCall): ToolCall {
  const next = { ...call, ...replacement };
  if (next.reason === invocation.reason) return next;
  invocation.reason = next.reason;
  return { ...next, context: next.context.derive() };
}

function validate(invocation: Invocation, call: ToolCall): Outcome {
  const { approvedArguments } = invocation.options;
  invocation.json = approvedArguments === undefined ? call.arguments : cloneJson(approvedArguments);
  const verdict = checkArguments(invocation.tool.definition.params, invocation);
  if (!isThenable(verdict)) return validated(invocation, call, verdict);
  if (invocation.isSync) invocation.refuseAsync(verdict);
  return verdict.then((ready) => validated(invocation, call, ready));
}

function validated(invocation: Invocation, call: ToolCall, verdict: Verdict): Outcome {
  if (!verdict.ok) return invocation.invalid(verdict.issues());
  const { value } = verdict;
  return intercept(invocation, value === call.arguments ? call : { ...call, arguments: value }, 0);
}

function intercept(invocation: Invocation, call: ToolCall, index: number): Outcome {
  const interceptor = invocation.tool.wrappers[index];
  if (interceptor === undefined) return execute(invocation, call);

  const next = (replacement?: ToolCall) => {
    const inner = replacement ? replace(invocation, call, replacement) : call;
    const outcome = intercept(invocation, inner, index + 1);
    return invocation.isSync ? outcome : Promise.resolve(outcome);
  };
  return attempt(
    () => {
      const result = interceptor.intercept?.(call, next);
      if (!isThenable(result)) return intercepted(invocation, result);
      if (invocation.isSync) invocation.refuseAsync(result);
      return Promise.resolve(result).then((ready) => intercepted(invocation, ready));
    },
    (error) => invocation.threw(error),
  );
}

function intercepted(invocation: Invocation, result: unknown): ToolReturn {
  if (!isToolReturn(result)) {
    const message = `An interceptor must return a ToolReturn, but one gave ${preview(result)}.`;
    return invocation.failed({ code: 'invalid_return', message });
  }
  // A made-up or cached result still has to answer this call.
  const { meta = UNSET_META } = result;
  const isOwn = meta.toolName === invocation.tool.name && meta.callId === invocation.callId;
  return isOwn ? result : { ...result, meta: invocation.meta() };
}

function finish(invocation: Invocation, outcome: ToolReturn): ToolReturn {
  const result = invocation.shortened(outcome);
  const { events } = invocation.tool.host;
  if (events.hasListened) events.emit('result', result);
  return result;
}
