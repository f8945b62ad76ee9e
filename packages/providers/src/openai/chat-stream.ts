import type { Attempt } from '../shared/adapter';
import { CallJoiner, type Fragment } from './call-joiner';
import {
  type ChatChoice,
  type ChatReply,
  type ChatReplyMessage,
  type ChatUsage,
  contentOf,
} from './chat-reply';
import { joinFields } from './join-pieces';
import { completionUsage } from './usage';

export interface ChatChunk extends Pick<ChatReply, 'usage' | 'citations'> {
  choices?: (Omit<ChatChoice, 'message'> & {
    index?: number;
    delta?: ChatReplyMessage<Fragment> | null;
    usage?: ChatUsage | null;
  })[];
  x_groq?: { usage?: ChatUsage | null };
}

/** The reply that the server would have sent whole. `offered` holds the tools' names. */
export async function collectChat(
  chunks: AsyncIterable<ChatChunk>,
  offered: readonly string[],
  { onText, noteUsage }: Attempt,
): Promise<ChatReply> {
  const joiner = new CallJoiner(offered);
  const deltas: Record<string, unknown>[] = [];
  const choice: ChatChoice = { finish_reason: null, message: {} };
  const reply: ChatReply = { choices: [choice] };
  for await (const chunk of chunks) {
    const { delta, finish_reason, native_finish_reason, usage, error } =
      chunk.choices?.find(({ index }) => !index) ?? {};
    reply.usage = chunk.usage ?? usage ?? chunk.x_groq?.usage ?? reply.usage;
    noteUsage(completionUsage(reply.usage));
    reply.citations = chunk.citations ?? reply.citations;
    choice.error ??= error;
    choice.native_finish_reason ??= native_finish_reason;
    // Some servers close every stream as a success, even one that they have said was cut off.
    const isClosing = choice.finish_reason && /^(stop|tool_calls)$/.test(finish_reason ?? '');
    if (finish_reason && !isClosing) choice.finish_reason = finish_reason;

    const { tool_calls, ...fields } = delta ?? {};
    deltas.push(fields);
    const said = contentOf(fields) || fields.refusal;
    if (said) onText?.(said);
    for (const fragment of tool_calls ?? []) joiner.add(fragment);
  }
  choice.message = { ...joinFields(deltas), tool_calls: joiner.calls() };
  return reply;
}
