import { ToolContext } from '../call/context';
import { withShownError } from '../call/shown';
import { markFinished } from '../call/tool-return';
import { ProtocolError, ToolExecutionError } from '../types/errors';
import type { CallContext } from '../types/tool';
import type { ToolReturn, ToolSuccess } from '../types/tool-return';

/** Programs get the `ok` branch, and an exception for the other. */
export function successOrThrow(result: ToolReturn, options: CallContext): ToolSuccess {
  if (result.ok) return markFinished(result);
  if (result.error.code === 'invalid_return') {
    throw new ProtocolError(
      'tool_return_schema',
      (options.depth ? withShownError(result) : result).error.message,
    );
  }
  const error = new ToolExecutionError(result);
  // A calling tool may pass the message on to the model, so it gets only what a model may read.
  throw options.depth ? ToolExecutionError.asWorded(error) : error;
}

export function successesOrThrow(
  results: AsyncGenerator<ToolReturn, void>,
  options: CallContext,
): AsyncGenerator<ToolSuccess, void> {
  const successes = (async function* () {
    for await (const result of results) yield successOrThrow(result, options);
  })();
  const close = successes.return.bind(successes);
  // Closing the source first wakes a pending read, which `return` would otherwise wait behind.
  successes.return = (value) => results.return().then(() => close(value));
  return successes;
}

/** A `ToolContext` keeps some of its state in getters, which spreading it would lose. */
export function optionsOf(context: CallContext = {}): CallContext {
  if (!(context instanceof ToolContext)) return context;
  const { invocation, intermediate, deps, signal, currentToolCallId, reason } = context;
  if (invocation === undefined) {
    return { intermediate, deps, signal, currentToolCallId, reason, neural: context.neural };
  }
  const { depth = 0, conversationId } = invocation.options;
  return {
    intermediate,
    deps,
    signal,
    conversationId,
    depth: depth + 1,
    parentSpan: invocation.span,
  };
}
