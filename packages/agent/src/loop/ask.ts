import {
  isTracing,
  type Model,
  type ModelReply,
  type ModelRequest,
  type SpanAttributes,
  type SpanLink,
  startSpan,
  unlessAborted,
  type WebSource,
} from '../../../core/src';
import { checkReply, soundUsage } from '../request/check-reply';
import type { LLM } from '../request/llm';
import { orAbort } from '../run/abort';
import { errorType } from '../run/error-type';
import { toError } from '../run/result';
import { usageAttributes } from '../run/usage-attributes';
import type { RunningChain } from './running-chain';

/** What one think sends, and to whom. */
export interface Step extends Pick<ModelRequest, 'messages' | 'tools' | 'toolChoice' | 'logger'> {
  llm: LLM<never>;
  model: Model;
}

export function modelAttributes({ provider = 'unknown', modelId }: Model): SpanAttributes {
  return { 'gen_ai.provider.name': provider, 'gen_ai.request.model': modelId };
}

/** Asks the model, and streams its text. It rejects as soon as the run is aborted. */
export async function askModel(chain: RunningChain, step: Step): Promise<ModelReply> {
  const { scope, span, intermediate } = chain;
  const { messages, tools, toolChoice, logger } = step;
  const { emit } = scope;
  const { signal } = scope.cancellation;
  let hasStreamed = false;
  const onText =
    emit &&
    ((text: string) => {
      if (text === '' || signal.aborted) return;
      hasStreamed = true;
      void emit({ type: 'text_delta', text, chainName: span.name, spanId: span.id });
    });
  const onTextReset =
    emit &&
    (() => {
      if (hasStreamed) void emit({ type: 'text_reset', chainName: span.name, spanId: span.id });
      hasStreamed = false;
    });
  const onSearch =
    emit &&
    ((query: string) => {
      if (signal.aborted) return;
      void emit({ type: 'web_search', query, chainName: span.name, spanId: span.id });
    });

  const onFailedUsage = failedUsageOf(chain);
  const request = {
    messages,
    tools,
    toolChoice,
    signal,
    onText,
    onTextReset,
    onSearch,
    onFailedUsage,
    logger,
  };
  const onReply = scope.watcher?.asking(span, step, !intermediate.hasLentContext);
  const asking = askInSpan(step.model, () => step.llm.ask(request, step.model), signal, span.link);
  let reply: ModelReply | undefined;
  try {
    reply = checkReply(await orAbort(asking, signal));
  } catch (error) {
    if (isUnreadableCall(error) && !signal.aborted) onTextReset?.();
    throw error;
  } finally {
    onReply?.(reply);
  }
  signal.throwIfAborted();
  if (!hasStreamed) onText?.(reply.text ?? '');
  if (reply.sources) addSources(chain, reply.sources);
  return reply;
}

/** An adapter's mark on a failure that is the model's own mistake, which it can correct. */
export function isUnreadableCall(error: unknown): boolean {
  return (error as { isUnreadableCall?: unknown } | null | undefined)?.isUnreadableCall === true;
}

/** An aborted run has given its result already, and that must not change. */
export function failedUsageOf(chain: RunningChain): ModelRequest['onFailedUsage'] {
  return (usage) => {
    if (!chain.scope.cancellation.signal.aborted) chain.spend(soundUsage(usage));
  };
}

function addSources({ scope, span }: RunningChain, found: readonly WebSource[]): void {
  const known = scope.sources.size;
  for (const source of found) {
    if (!scope.sources.has(source.url)) scope.sources.set(source.url, source);
  }
  const sources = [...scope.sources.values()].slice(known);
  if (sources.length === 0) return;
  void scope.emit?.({ type: 'sources', sources, chainName: span.name, spanId: span.id });
}

/** Opens a `chat` span if anything is tracing. */
export function askInSpan(
  model: Model,
  ask: () => Promise<ModelReply>,
  signal: AbortSignal,
  parent: SpanLink | undefined,
): Promise<ModelReply> {
  const span = isTracing() && startSpan('chat', model.modelId, modelAttributes(model), parent);
  if (!span) return Promise.resolve(ask());

  const reply = span.around(async () => checkReply(await ask()));
  // The span ends with the run, even if the model ignores its signal.
  unlessAborted<ModelReply | undefined>(reply, signal, () => undefined).then(
    (settled) => {
      if (!settled) return span.end('aborted');
      const { usage, finish = 'stop', provider, modelId } = settled;
      span.set({ ...usageAttributes(usage), 'gen_ai.response.finish_reasons': [finish] });
      span.set({ 'gen_ai.provider.name': provider, 'gen_ai.response.model': modelId });
      span.end();
    },
    (error: unknown) => span.end(errorType(toError(error))),
  );
  return reply;
}
