import { channel } from '../support/channel';
import type { MaybePromise } from '../support/maybe-async';
import type { CallContext } from '../types/tool';
import type { ToolReturn } from '../types/tool-return';

/** Yields each value of a call and then its result, unless that was the last value. */
export function streamCall(
  options: CallContext,
  call: (options: CallContext) => MaybePromise<ToolReturn>,
): AsyncGenerator<ToolReturn, void> {
  return channel<ToolReturn>(options.signal, async (send, signal) => {
    let last: ToolReturn | undefined;
    const onProgress = (value: ToolReturn) => send((last = value));
    const result = await call({ ...options, signal, onProgress });
    // Each value has its own `meta`, which tells the last one again from a new and equal one.
    const isRepeat =
      result.ok &&
      result.meta === last?.meta &&
      result.resultForLlm === last.resultForLlm &&
      result.origin === last.origin;
    if (!isRepeat) await send(result);
  });
}
