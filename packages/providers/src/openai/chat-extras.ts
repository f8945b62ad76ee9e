import { oddId } from './call-ids';
import type { ChatReplyMessage } from './chat-reply';

type Fields = Record<string, unknown>;

/** What a server added to its reply and to each call in it. All of it goes back as it came. */
export type ChatExtras = Fields & { tool_calls?: (Fields & { id?: string })[] };

/** What our own message holds, and what servers say only to the reader and refuse to take back. */
const NOT_KEPT = new Set(
  'role content refusal tool_calls function_call annotations audio channel executed_tools index'.split(
    ' ',
  ),
);

function isBlank(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return (value ?? '') === '';
  return Object.values(value).every(isBlank);
}

const filled = (fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));

export function extrasOf(message: ChatReplyMessage): ChatExtras | undefined {
  const { content, reasoning_content } = message;
  const calls = (message.tool_calls ?? [])
    .filter((call) => call.function)
    .map(({ id, index, type, function: named, ...others }) => filled({ ...others, id: oddId(id) }));
  const extras = {
    ...filled({
      ...Object.fromEntries(Object.entries(message).filter(([name]) => !NOT_KEPT.has(name))),
      content:
        Array.isArray(content) && content.some(({ type }) => type !== 'text') ? content : null,
      tool_calls: calls,
    }),
    // Even empty, it shows that the server wants the field.
    ...(typeof reasoning_content === 'string' && { reasoning_content }),
  };
  return Object.keys(extras).length > 0 ? extras : undefined;
}

/** Earlier releases kept one field of the calls, in a list of its own. */
export function upToDate(stored: ChatExtras = {}): ChatExtras {
  const { extra_content: perCall, ...others } = stored;
  if (!Array.isArray(perCall)) return stored;
  return { ...others, tool_calls: perCall.map((extra_content) => filled({ extra_content })) };
}
