import { type Content, filesOf, type Message, plainestForm, textOf } from '../../../core/src';
import { fullTextOf } from './record';

/** A text file reaches a model as text, so a bound counts it, and shortens it, as text. */
export function withTextFilesOpen(message: Message): Message {
  const { content } = message;
  if (typeof content === 'string' || filesOf(content).length === 0) return message;
  const opened = content.map((part) => {
    const plain = part.type === 'file' ? plainestForm(part) : part;
    return plain.type === 'text' ? plain : part;
  });
  return { ...message, content: opened };
}

/** All that a model can look back at in a message: its whole text, and then its text files. */
export function readableTextOf(message: Message): string {
  return [fullTextOf(message), filesTextOf(message.content)].filter(Boolean).join('\n');
}

const filesTextOf = (content: Content) => textOf(filesOf(content).map(plainestForm));
