import type {
  ChatCompletionMessageParam as ChatMessage,
  ChatCompletionUserMessageParam as UserMessage,
} from 'openai/resources/chat/completions';
import { type ContentPart, type Message } from '../../../core/src';
import { attachmentsOf, textOf } from '../../../kit/src';
import { CHAT } from '../shared/formats';
import { asNote } from '../shared/notes';
import type { OpaqueData } from '../shared/opaque';
import { toDialogue } from '../shared/system-text';
import { type Exchange, GO_ON, NO_REPLY, toTurns, type Turn } from '../shared/turns';
import { idRestorer } from './call-ids';
import { type ChatExtras, upToDate } from './chat-extras';
import type { Quirks } from './servers';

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
  const restoreIds = idRestorer(quirks);
  const write = (exchange: Exchange) => {
    const kept = upToDate(extras.get(exchange));
    const ownIds = kept.tool_calls?.map(({ id }) => id);
    return writeExchange(restoreIds(exchange, ownIds), {
      ...(needsReasoning && { reasoning_content: '' }),
      ...kept,
    });
  };

  const written = quirks.usesTemplate ? forTemplate(turns, write) : inOrder(turns, write);
  return quirks.pdf === 'document_url' ? written.map(withDocumentUrls) : written;
}

function inOrder(turns: Turn[], write: (exchange: Exchange) => ChatMessage[]): ChatMessage[] {
  const written = turns.flatMap((turn): ChatMessage[] => {
    if (turn.role === 'assistant') return write(turn);
    if (turn.role === 'user') return [userMessage(turn.parts)];
    // A system message cannot hold an image or a file.
    if (attachmentsOf(turn.parts).length > 0) return [userMessage(asNote(turn.parts))];
    return [{ role: 'system', content: textOf(turn.parts) }];
  });
  const awaitsReply = written.length > 0 && written.at(-1)?.role !== 'assistant';
  return awaitsReply ? written : [...written, { role: 'user', content: GO_ON }];
}

function userMessage(parts: ContentPart[]): UserMessage {
  if (attachmentsOf(parts).length === 0) return { role: 'user', content: textOf(parts) };
  const content = parts.map((one) => (one.type === 'text' ? one : CHAT.writeImage(one)));
  return { role: 'user', content };
}

function withDocumentUrls(message: ChatMessage): ChatMessage {
  if (message.role !== 'user' || typeof message.content === 'string') return message;
  const content = message.content.map((part) =>
    part.type === 'file'
      ? {
          type: 'document_url',
          document_url: part.file.file_data,
          document_name: part.file.filename,
        }
      : part,
  );
  return { ...message, content } as ChatMessage;
}

function writeExchange({ text, calls, results }: Exchange, extras: ChatExtras): ChatMessage[] {
  const { tool_calls: perCall, ...fields } = extras;
  const tool_calls = calls.map(({ id, name, input }, index) => ({
    ...perCall?.[index],
    id,
    type: 'function' as const,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return [
    { role: 'assistant', content: text, ...fields, ...(calls.length > 0 && { tool_calls }) },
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
    else if (turn.isNote && last?.role === 'tool' && attachmentsOf(turn.parts).length === 0) {
      last.content += `\n\n${textOf(turn.parts)}`;
    } else add(userMessage(turn.parts));
  }
  return written;
}

function partsOf({ content }: UserMessage) {
  return typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
}
