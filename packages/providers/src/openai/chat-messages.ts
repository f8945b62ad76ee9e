import type {
  ChatCompletionMessageParam as ChatMessage,
  ChatCompletionUserMessageParam as UserMessage,
} from 'openai/resources/chat/completions';
import { type ContentPart, type Message } from '../../../core/src';
import { imagesOf, textOf } from '../../../kit/src';
import { CHAT } from '../shared/formats';
import { asNote } from '../shared/notes';
import type { OpaqueData } from '../shared/opaque';
import { toDialogue } from '../shared/system-text';
import { type Exchange, GO_ON, NO_REPLY, toTurns, type Turn } from '../shared/turns';
import type { Quirks } from './servers';

/** What compatible servers add to a reply and want back. */
export interface ChatExtras {
  reasoning_content?: string;
  reasoning?: string;
  /** By the call's position. Gemini's OpenAI-style endpoint keeps thought signatures here. */
  extra_content?: unknown[];
}

export function toChatMessages(
  messages: readonly Message[],
  quirks: Quirks,
  opaque: OpaqueData<ChatExtras>,
): ChatMessage[] {
  const turns = toTurns(CHAT, messages);
  const extras = new Map(
    turns.map((turn) => [turn, turn.role === 'assistant' ? opaque.open(turn.message) : undefined]),
  );
  // A proxy in front of DeepSeek is known only by what it has sent.
  const needsReasoning =
    quirks.needsReasoning ||
    [...extras.values()].some((one) => one?.reasoning_content !== undefined);
  const write = (exchange: Exchange) =>
    writeExchange(exchange, {
      ...(needsReasoning && { reasoning_content: '' }),
      ...extras.get(exchange),
    });

  if (quirks.usesTemplate) return forTemplate(turns, write);
  const written = turns.flatMap((turn): ChatMessage[] => {
    if (turn.role === 'assistant') return write(turn);
    if (turn.role === 'user') return [userMessage(turn.parts)];
    // A system message cannot hold an image.
    if (imagesOf(turn.parts).length > 0) return [userMessage(asNote(turn.parts))];
    return [{ role: 'system', content: textOf(turn.parts) }];
  });
  const awaitsReply = written.length > 0 && written.at(-1)?.role !== 'assistant';
  return awaitsReply ? written : [...written, { role: 'user', content: GO_ON }];
}

function userMessage(parts: ContentPart[]): UserMessage {
  if (imagesOf(parts).length === 0) return { role: 'user', content: textOf(parts) };
  const content = parts.map((one) => (one.type === 'text' ? one : CHAT.writeImage(one)));
  return { role: 'user', content };
}

function writeExchange({ text, calls, results }: Exchange, extras: ChatExtras): ChatMessage[] {
  const { extra_content: perCall, ...reasoning } = extras;
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input) },
    ...(perCall?.[index] ? { extra_content: perCall[index] } : {}),
  }));
  return [
    { role: 'assistant', content: text, ...reasoning, ...(calls.length > 0 && { tool_calls }) },
    ...CHAT.writeResults(results),
  ];
}

/** One system message, then turns that alternate. A note after a result joins that result. */
function forTemplate(history: Turn[], write: (exchange: Exchange) => ChatMessage[]): ChatMessage[] {
  const { system, turns } = toDialogue(history);
  const written: ChatMessage[] = system ? [{ role: 'system', content: system }] : [];
  const add = (message: ChatMessage) => {
    const last = written.at(-1);
    if (message.role === 'user' && last?.role === 'user') {
      last.content = [...partsOf(last), ...partsOf(message)];
      return;
    }
    if (message.role === 'user' && last?.role === 'tool') {
      written.push({ role: 'assistant', content: NO_REPLY });
    }
    written.push(message);
  };

  for (const turn of turns) {
    const last = written.at(-1);
    if (turn.role === 'assistant') write(turn).forEach(add);
    else if (turn.isNote && last?.role === 'tool' && imagesOf(turn.parts).length === 0) {
      last.content += `\n\n${textOf(turn.parts)}`;
    } else add(userMessage(turn.parts));
  }
  return written;
}

function partsOf({ content }: UserMessage) {
  return typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
}
