import type { CompletionUsage } from 'openai/resources/completions';
import { isRecord, type ModelToolCall, type WebSource } from '../../../core/src';
import { markUnreadableCall } from '../shared/finish';
import { webSources } from '../shared/sources';

/** A reply as OpenAI and the servers that imitate it send it. */
export interface ChatReply {
  choices: ChatChoice[];
  usage?: ChatUsage | null | undefined;
  /** The addresses that a search found. */
  citations?: unknown;
  error?: ServerError | null;
}

export interface ChatChoice {
  finish_reason?: string | null;
  /** OpenRouter's field for the word of the provider behind it. */
  native_finish_reason?: string | null | undefined;
  message: ChatReplyMessage;
  error?: ServerError | null | undefined;
}

type ServerError = { message?: string };

export type ChatUsage = CompletionUsage &
  Partial<Record<'prompt_cache_hit_tokens' | 'num_cached_tokens' | 'cached_tokens', number | null>>;

export interface ChatReplyMessage<Call = ChatCall> {
  content?: string | { type?: string; text?: string }[] | null;
  refusal?: string | null;
  tool_calls?: Call[] | null;
  [field: string]: unknown;
}

export interface ChatCall {
  id?: string;
  function: { name: string; arguments: string };
  [field: string]: unknown;
}

/** Some servers send a list of parts, with the model's thinking among them. */
export function contentOf({ content }: ChatReplyMessage<unknown> = {}): string {
  if (!Array.isArray(content)) return content ?? '';
  return content.map(({ type, text }) => (/think|reason/.test(type ?? '') ? '' : text)).join('');
}

/** A reply that came whole was not cut off, though some servers give no reason for its end. */
export function asEnded(reply: ChatReply): ChatReply {
  const choice = reply?.choices?.[0];
  if (!choice?.message || choice.finish_reason) return reply;
  const hasSpoken = contentOf(choice.message) !== '' || Boolean(choice.message.tool_calls?.length);
  return hasSpoken ? { ...reply, choices: [{ ...choice, finish_reason: 'stop' }] } : reply;
}

export function sourcesOf({ choices, citations }: ChatReply): WebSource[] | undefined {
  const listed = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);
  return webSources([
    ...listed(choices[0]?.message.annotations).map((one) => Object(Object(one).url_citation)),
    ...listed(citations).map((url) => ({ url })),
  ]);
}

/**
 * Groq checks a call itself, and fails the request if it is wrong. With the call in hand, the loop
 * checks it like any other, and the model can correct it. An error that holds no whole call is
 * marked, to the same end.
 */
export function refusedCall(thrown: unknown): ModelToolCall | undefined {
  const { code, failed_generation } = Object(Object(thrown).error) as Record<string, unknown>;
  if (code !== 'tool_use_failed') return undefined;
  const call = parseObject(String(failed_generation));
  if (typeof call?.name !== 'string' || call.arguments === undefined) {
    markUnreadableCall(thrown as object);
    return undefined;
  }
  const args = call.arguments;
  return { name: call.name, arguments: typeof args === 'string' ? args : JSON.stringify(args) };
}

/** Nothing, unless the text is one whole JSON object. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  if (!text.trimEnd().endsWith('}')) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
