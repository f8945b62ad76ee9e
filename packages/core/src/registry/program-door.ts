import { type CallContext, ToolContext } from '../call/context';
import { markFinished, type ToolReturn, type ToolSuccess } from '../call/tool-return';
import { ProtocolError, ToolExecutionError } from '../errors';

/** Programs get the `ok` branch, and an exception for the other. */
export function successOrThrow(result: ToolReturn): ToolSuccess {
  if (result.ok) return markFinished(result);
  if (result.error.code !== 'invalid_return') throw new ToolExecutionError(result);
  throw new ProtocolError('tool_return_schema', result.error.message);
}

export function successesOrThrow(
  results: AsyncGenerator<ToolReturn, void>,
): AsyncGenerator<ToolSuccess, void> {
  const successes = (async function* () {
    for await (const result of results) yield successOrThrow(result);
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
  const depth = (invocation.options.depth ?? 0) + 1;
  return { intermediate, deps, signal, depth, parentSpan: invocation.span };
}
