import { andThen, type MaybePromise } from '../support/maybe-async';
import { type SpanAttributes, startSpan } from '../support/telemetry';
import { preview } from '../support/text';
import type { ToolReturn } from '../types/tool-return';
import type { Invocation } from './invocation';

/** Runs a call inside an `execute_tool` span. */
export function traceCall(
  invocation: Invocation,
  run: (invocation: Invocation) => MaybePromise<ToolReturn>,
): MaybePromise<ToolReturn> {
  const { tool, callId, options } = invocation;
  const attributes = {
    'gen_ai.tool.name': tool.name,
    'gen_ai.tool.type': 'function',
    'gen_ai.tool.description': tool.description,
    'gen_ai.tool.call.id': callId,
  };
  const span = startSpan('execute_tool', tool.name, attributes, options.parentSpan);
  if (span === undefined) return run(invocation);

  invocation.span = span.link;
  return andThen(
    span.around(() => run(invocation)),
    (result) => {
      if (tool.settings.recordContent) span.set(contentOf(result));
      span.end(result.error?.code);
      return result;
    },
  );
}

function contentOf({ meta, resultForLlm }: ToolReturn): SpanAttributes {
  return {
    'gen_ai.tool.call.arguments': preview(meta.arguments, Infinity),
    'gen_ai.tool.call.result': resultForLlm,
    'toolwright.tool.call.reason': meta.reason,
  };
}
