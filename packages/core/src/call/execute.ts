import { types } from 'node:util';
import { onAbort } from '../support/abort';
import { attempt, isThenable, type MaybePromise } from '../support/maybe-async';
import type { ToolContext } from './context';
import type { ToolCall } from './interceptor';
import type { Invocation } from './invocation';
import type { ToolReturn } from './tool-return';

/** A generator that never waits would keep timers and aborts from firing. */
const YIELDS_PER_TURN = 1024;

type Values = Iterator<unknown, unknown> | AsyncIterator<unknown, unknown>;

/** The innermost step: runs the tool itself, and drains it if it is a generator. */
export function execute(invocation: Invocation, call: ToolCall): MaybePromise<ToolReturn> {
  const { context } = call;
  const { tool } = invocation;
  // Time may have passed since the call arrived, in a queue or between attempts.
  if (context.isAborted || invocation.wentAsync) return invocation.aborted();
  if (!tool.isEnabled) {
    return invocation.failed({ code: 'unknown_tool', message: `${tool.name} has been disabled.` });
  }
  invocation.hasStarted = true;
  try {
    const value = tool.definition.run(call.arguments, context);
    if (!isThenable(value)) return settle(invocation, value, context);
    if (invocation.isSync) invocation.refuseAsync(value);
    return Promise.resolve(value).then(
      (ready) => settle(invocation, ready, context),
      (error) => invocation.threw(error),
    );
  } catch (error) {
    return invocation.threw(error);
  }
}

function settle(invocation: Invocation, value: unknown, context: ToolContext) {
  try {
    const values = valuesOf(value);
    if (values === undefined) return invocation.returned(value);
    if (!invocation.isSync) return drain(invocation, values, context.signal);
    if (Symbol.asyncIterator in Object(value)) invocation.refuseAsync();
    return drainSync(invocation, values as Iterator<unknown, unknown>);
  } catch (error) {
    return invocation.threw(error);
  }
}

function valuesOf(value: unknown): Values | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const source = value as Partial<AsyncIterable<unknown> & Iterator<unknown>>;
  const iterate = source[Symbol.asyncIterator];
  if (iterate !== undefined) return iterate.call(source);
  return source.next !== undefined && types.isGeneratorObject(value) ? value : undefined;
}

async function drain(invocation: Invocation, values: Values, signal: AbortSignal) {
  const stopWatching = onAbort(signal, () => close(values));
  try {
    for (let count = 1; !signal.aborted; count++) {
      const step = await values.next();
      if (signal.aborted) break;
      const end = take(invocation, step, values);
      if (end) return end;
      await invocation.options.onProgress?.(invocation.lastYield?.shown as ToolReturn);
      if (count % YIELDS_PER_TURN === 0) await new Promise(setImmediate);
    }
    return invocation.aborted();
  } catch (error) {
    return invocation.threw(error);
  } finally {
    stopWatching();
  }
}

function drainSync(invocation: Invocation, values: Iterator<unknown, unknown>): ToolReturn {
  for (;;) {
    const end = take(invocation, values.next(), values);
    if (end) return end;
  }
}

/** Notes a yielded value, or gives the call's result if this step is the last. */
function take(invocation: Invocation, step: IteratorResult<unknown, unknown>, values: Values) {
  const { lastYield } = invocation;
  if (step.done && step.value === undefined && lastYield) return lastYield.result;
  const result = invocation.returned(step.value);
  if (step.done || !result.ok) {
    close(values);
    return result;
  }
  invocation.lastYield = { result, shown: invocation.shortened(result) };
  invocation.tool.host.events.emit('progress', invocation.lastYield.shown);
  return undefined;
}

/** Lets the generator's `finally` blocks run, without waiting for them. */
function close(values: Values): void {
  void attempt<unknown>(
    () => values.return?.(),
    () => undefined,
  );
}
