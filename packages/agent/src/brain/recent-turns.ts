import { type Message, requireCount } from '../../../core/src';
import { sizeOf } from '../trace/record';

/** The newest whole turns that fit in `maxChars`, and always the last. A user message starts one. */
export function recentTurns(messages: Message[], maxChars = Infinity): Message[] {
  if (requireCount('maxChars', maxChars, 0) === Infinity) return messages;
  let start = messages.length;
  let chars = 0;
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at] as Message;
    chars += sizeOf(message);
    if (chars > maxChars && start < messages.length) break;
    if (message.role === 'user' || at === 0) start = at;
  }
  return messages.slice(start);
}
