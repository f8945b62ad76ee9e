import { onAbort } from '../support/abort';
import { andThen, attempt, isThenable, type MaybePromise } from '../support/maybe-async';
import type { ToolReturn } from '../types/tool-return';
import { finalResult, yieldedResult } from './declared-result';
import type { ToolCall } from './interceptor';
import type { Invocation } from './invocation';
import { isToolReturn } from './tool-return';
import type { Values } from './values';

/** A generator that never waits would keep timers and aborts from firing. */
const YIELDS_PER_TURN = 1024;

/** Reports each value of a generator, and gives the last. */
export async function drain(
  invocation: Invocation,
  values: Values,
  call: ToolCall,
): Promise<ToolReturn> {
  const { signal } = call.context;
  const stopWatching = onAbort(signal, () => close(values));
  try {
    for (let count = 1; !signal.aborted; count++) {
      const step = await values.next();
      if (signal.aborted) break;
      const end = take(invocation, step, values);
      if (end) return await end;
      const shown = await report(invocation, call);
      if (shown) await invocation.options.onProgress?.(shown);
      if (count % YIELDS_PER_TURN === 0) await new Promise((resolve) => setTimeout(resolve));
    }
    return invocation.aborted();
  } catch (error) {
    return invocation.threw(error);
  } finally {
    stopWatching();
  }
}

export function drainSync(
  invocation: Invocation,
  values: Iterator<unknown, unknown>,
  call: ToolCall,
): MaybePromise<ToolReturn> {
  for (;;) {
    const end = take(invocation, values.next(), values);
    if (end) return end;
    const shown = report(invocation, call);
    if (isThenable(shown) || invocation.wentAsync) invocation.refuseAsync(shown);
  }
}

/** Notes a yielded value, or gives the call's result if this step is the last. */
function take(invocation: Invocation, step: IteratorResult<unknown, unknown>, values: Values) {
  const { lastYield } = invocation;
  if (step.done && step.value === undefined && lastYield) return asLast(invocation, lastYield);
  if (step.done) {
    close(values);
    return finalResult(invocation, step.value);
  }
  const result = yieldedResult(invocation, step.value);
  if (!result.ok) {
    close(values);
    return result;
  }
  invocation.lastYield = result;
  invocation.lastValue = step.value;
  return undefined;
}

/** Only now is a value known to be the last. Its `meta` tells a reader that it has been seen. */
function asLast(invocation: Invocation, lastYield: ToolReturn): MaybePromise<ToolReturn> {
  if (invocation.tool.definition.returns === undefined) return lastYield;
  return andThen(finalResult(invocation, invocation.lastValue), (result) =>
    result.ok ? { ...result, meta: lastYield.meta } : result,
  );
}

/** Passes the latest value outwards through the `progress` hooks, to whoever is listening. */
function report(invocation: Invocation, call: ToolCall): MaybePromise<ToolReturn | undefined> {
  const { hooks, settings, name } = invocation.tool;
  const passOut = (result: unknown, index: number): MaybePromise<ToolReturn | undefined> => {
    if (!isToolReturn(result)) return undefined;
    const own = invocation.adopted(result);
    const interceptor = hooks.progress[index];
    if (interceptor) {
      return invocation.after(interceptor.progress?.(own, call), (out) =>
        passOut(out === undefined ? own : out, index - 1),
      );
    }
    const shown = invocation.shortened(own);
    settings.events.emit('progress', shown);
    return shown;
  };
  // A hook gets a copy, so that what it changes in place is not the call's result too.
  const latest = { ...invocation.lastYield };
  return attempt(
    () => passOut(latest, hooks.progress.length - 1),
    (error) => {
      settings.logger.error(`A progress hook of ${name} threw, so a value was held back.`, error);
      return undefined;
    },
  );
}

/** Lets the generator's `finally` blocks run, without waiting for them. */
function close(values: Values): void {
  void attempt<unknown>(
    () => values.return?.(),
    () => undefined,
  );
}
