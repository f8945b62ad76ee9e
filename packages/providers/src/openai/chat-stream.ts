import type { CompletionUsage } from 'openai/resources/completions';

/** A reply as OpenAI and the servers that imitate it send it. */
export interface ChatReply {
  choices: { finish_reason?: string | null; message: ChatReplyMessage }[];
  usage?: ChatUsage | null;
}

export type ChatUsage = CompletionUsage & { prompt_cache_hit_tokens?: number };

export interface ChatReplyMessage<Call = ChatCall> {
  content?: string | { text?: string }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: Call[] | null;
}

interface ChatCall {
  id?: string;
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

interface Fragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

export interface ChatChunk {
  choices?: { index?: number; finish_reason?: string | null; delta?: ChatReplyMessage<Fragment> }[];
  usage?: ChatUsage | null;
}

/** Some servers send a list of parts, with the model's thinking among them. */
export function contentOf({ content }: ChatReplyMessage<unknown> = {}): string {
  return Array.isArray(content) ? content.map(({ text }) => text).join('') : (content ?? '');
}

const TEXT_FIELDS = ['refusal', 'reasoning_content', 'reasoning'] as const;

export async function collectChat(
  chunks: AsyncIterable<ChatChunk>,
  onText: (delta: string) => void,
): Promise<ChatReply> {
  const joiner = new CallJoiner();
  const choice: ChatReply['choices'][number] = {
    finish_reason: null,
    message: { tool_calls: joiner.calls },
  };
  const reply: ChatReply = { choices: [choice] };
  for await (const { choices, usage } of chunks) {
    reply.usage = usage ?? reply.usage ?? null;
    const { delta, finish_reason } = choices?.find(({ index }) => !index) ?? {};
    if (finish_reason) choice.finish_reason = finish_reason;
    for (const field of TEXT_FIELDS) {
      const piece = delta?.[field];
      if (typeof piece === 'string') choice.message[field] = (choice.message[field] ?? '') + piece;
    }
    choice.message.content = contentOf(choice.message) + contentOf(delta);
    const said = contentOf(delta) || delta?.refusal;
    if (said) onText(said);
    for (const fragment of delta?.tool_calls ?? []) joiner.add(fragment);
  }
  return reply;
}

/** Joins fragments by index, though servers omit indexes or ids, or give every call index 0. */
class CallJoiner {
  readonly calls: ChatCall[] = [];
  readonly #latest = new Map<number | undefined, ChatCall>();

  add(fragment: Fragment): void {
    const call = this.#continuedBy(fragment) ?? this.#start();
    this.#latest.set(fragment.index, call).set(undefined, call);
    if (fragment.id) call.id = fragment.id;
    if (fragment.extra_content) call.extra_content = fragment.extra_content;
    call.function.name ||= fragment.function?.name ?? '';
    const piece = fragment.function?.arguments ?? '';
    call.function.arguments += typeof piece === 'string' ? piece : JSON.stringify(piece);
  }

  #continuedBy({ index, id, function: named }: Fragment): ChatCall | undefined {
    const latest = this.#latest.get(index ?? undefined);
    if (id && latest?.id && latest.id !== id) {
      return named?.name ? undefined : (this.calls.find((call) => call.id === id) ?? latest);
    }
    if (!named?.name || !latest?.function.name) return latest;
    // Some servers repeat the name on each fragment, so a name alone does not start a call.
    const isAnother =
      named.name !== latest.function.name ||
      (Boolean(named.arguments || (!id && index === undefined)) &&
        isWholeJson(latest.function.arguments));
    return isAnother ? undefined : latest;
  }

  #start(): ChatCall {
    const call = { function: { name: '', arguments: '' } };
    this.calls.push(call);
    return call;
  }
}

function isWholeJson(text: string): boolean {
  if (!text.trimEnd().endsWith('}')) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
