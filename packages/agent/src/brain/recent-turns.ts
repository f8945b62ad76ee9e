import { type Message, requireCount } from '../../../core/src';
import { sizeOf } from '../trace/record';

/** The newest whole turns that fit in `maxChars`, and always the last. A user message starts one. */
export function recentTurns(messages: Message[], maxChars?: number): Message[];
/** For a store that knows each message's size without reading it. */
export function recentTurns<Item extends Pick<Message, 'role'>>(
  messages: Item[],
  maxChars: number | undefined,
  charsOf: (message: Item) => number,
): Item[];
export function recentTurns(messages: Message[], maxChars = Infinity, charsOf = sizeOf): Message[] {
  if (requireCount('maxChars', maxChars, 0) === Infinity) return messages;
  let start = messages.length;
  let chars = 0;
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at] as Message;
    chars += charsOf(message);
    if (chars > maxChars && start < messages.length) break;
    if (message.role === 'user' || at === 0) start = at;
  }
  return messages.slice(start);
}
