import { snapshot } from '../arguments/snapshot';
import { isThenable, type MaybePromise } from '../support/maybe-async';
import type { ToolReturn } from '../types/tool-return';
import { holdForResult, refuseUnapproved } from './approval';
import { finalResult } from './declared-result';
import { drain, drainSync } from './drain';
import type { ToolCall } from './interceptor';
import type { Invocation } from './invocation';
import { isGenerator, valuesOf } from './values';

/** The innermost step: runs the tool itself, and drains it if it is a generator. */
export function execute(invocation: Invocation, call: ToolCall): MaybePromise<ToolReturn> {
  const { tool, options } = invocation;
  // Time may have passed since the call arrived, in a queue or between attempts.
  if (call.context.isAborted || invocation.wentAsync) return invocation.aborted();
  if (!tool.enabled) {
    return invocation.failed({ code: 'unknown_tool', message: `${tool.name} has been disabled.` });
  }
  const answer = tool.external ? options.answer : undefined;
  if (answer === undefined) {
    const refusal = refuseUnapproved(invocation, call.arguments);
    if (refusal) return refusal;
    if (tool.external && options.canAwaitResult) return holdForResult(invocation, call);
  }

  if (invocation.startedAt !== undefined) {
    invocation.ranWith = invocation.inAdvertisedShape(snapshot(call.arguments));
  }
  invocation.hasStarted = true;
  try {
    const value = answer === undefined ? tool.definition.run(call.arguments, call.context) : answer;
    if (!isThenable(value)) return settle(invocation, value, call);
    if (invocation.isSync) invocation.refuseAsync(value);
    return Promise.resolve(value).then(
      (ready) => settle(invocation, ready, call),
      (error) => invocation.threw(error),
    );
  } catch (error) {
    return invocation.threw(error);
  }
}

function settle(invocation: Invocation, value: unknown, call: ToolCall): MaybePromise<ToolReturn> {
  try {
    const values = valuesOf(value);
    if (values === undefined) return finalResult(invocation, value);
    if (!invocation.isSync) return drain(invocation, values, call);
    return isGenerator(values) ? drainSync(invocation, values, call) : invocation.refuseAsync();
  } catch (error) {
    return invocation.threw(error);
  }
}
