import type { ResponseUsage } from 'openai/resources/responses/responses';
import type { Usage } from '../../../core/src';
import type { ChatUsage } from './chat-reply';

/** Some servers count reasoning in the total, but not in the output. */
function usageOf(inputTokens = 0, output = 0, total = 0, cachedInputTokens = 0): Usage {
  return { inputTokens, outputTokens: Math.max(output, total - inputTokens), cachedInputTokens };
}

export function completionUsage(usage: ChatUsage | null | undefined): Usage | undefined {
  if (!usage) return undefined;
  const cached =
    usage.prompt_tokens_details?.cached_tokens ??
    usage.prompt_cache_hit_tokens ??
    usage.num_cached_tokens ??
    usage.cached_tokens;
  return usageOf(usage.prompt_tokens, usage.completion_tokens, usage.total_tokens, cached ?? 0);
}

export function responseUsage(usage: ResponseUsage | null | undefined): Usage | undefined {
  if (!usage) return undefined;
  const cached = usage.input_tokens_details?.cached_tokens ?? 0;
  return usageOf(usage.input_tokens, usage.output_tokens, usage.total_tokens, cached);
}
