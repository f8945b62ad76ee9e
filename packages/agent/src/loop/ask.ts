import {
  isTracing,
  type Message,
  type Model,
  type ModelReply,
  type ModelRequest,
  type SpanAttributes,
  type SpanLink,
  startSpan,
  unlessAborted,
} from '../../../core/src';
import { checkReply } from '../request/check-reply';
import type { LLM } from '../request/llm';
import { toError } from '../run/result';
import { usageAttributes } from '../run/usage-attributes';

export function modelAttributes({ provider = 'unknown', modelId }: Model): SpanAttributes {
  return { 'gen_ai.provider.name': provider, 'gen_ai.request.model': modelId };
}

/** Asks the model, inside a `chat` span if anything is tracing. */
export function think(
  llm: LLM<never>,
  messages: () => Message[],
  rest: Omit<ModelRequest, 'messages'>,
  parent: SpanLink | undefined,
): Promise<ModelReply> {
  const { model } = llm;
  const span = isTracing() && startSpan('chat', model.modelId, modelAttributes(model), parent);
  if (!span) return Promise.resolve(llm.ask(messages, rest));

  const reply = span.around(async () => checkReply(await llm.ask(messages, rest)));
  // The span ends with the run, even if the model ignores its signal.
  unlessAborted<ModelReply | undefined>(reply, rest.signal, () => undefined).then(
    (settled) => {
      if (!settled) return span.end('aborted');
      const { usage, finish = 'stop' } = settled;
      span.set({ ...usageAttributes(usage), 'gen_ai.response.finish_reasons': [finish] });
      span.end();
    },
    (error: unknown) => span.end(toError(error).name),
  );
  return reply;
}
