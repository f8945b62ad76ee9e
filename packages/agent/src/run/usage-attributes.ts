import type { SpanAttributes, Usage } from '../../../core/src';

export function usageAttributes(usage: Partial<Usage> | undefined): SpanAttributes {
  return {
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cachedInputTokens,
  };
}
