import { type Content, type Message, remember, type ToolSchema } from '../../../core/src';
import { kwargOf } from './record';

/*
 * The runtime's notes tell the model which tool shows more. A note is written before it is known
 * what a step offers, so each such sentence is listed here, to be taken out where it would mislead.
 */

export const EXPAND_HINT = ' expand_context shows more.';
export const SEARCH_HINT = ' search_history finds any of it by its words.';
export const READ_BY_ID_HINT = ' read_result shows the whole text for an id.';
export const READ_SINGLE_HINT = ' Use read_result for a single result.';

export const readHint = (id: string) =>
  ` read_result(${JSON.stringify({ call_id: id })}) shows it.`;

const PATTERNS = {
  expand_context: [`(?<=characters follow\\.)${literal(EXPAND_HINT)}(?=\\n)`],
  search_history: [literal(SEARCH_HINT)],
  read_result: [
    literal(READ_BY_ID_HINT),
    literal(READ_SINGLE_HINT),
    // The longer form is that of `shorten`.
    String.raw` (?:If offered, )?read_result\(\{"call_id":.{1,300}?\}\) shows (?:it|them)\.`,
  ],
};

function literal(sentence: string): string {
  return sentence.replace('.', '\\.');
}

/** Matches the hints that name a tool which is not on offer. Offers that agree share one. */
export type FalseHints = RegExp;

const byOffer = new WeakMap<readonly ToolSchema[], FalseHints>();
const bySource = new Map<string, FalseHints>();

export function falseHintsFor(offered: readonly ToolSchema[]): FalseHints {
  return remember(byOffer, offered, () => {
    const source = Object.entries(PATTERNS)
      .flatMap(([tool, patterns]) => (offered.some(({ name }) => name === tool) ? [] : patterns))
      .join('|');
    return remember(bySource, source, () => new RegExp(source || '(?!)', 'g'));
  });
}

/** The same message, if it has none. What the user or the model wrote is left alone. */
export function withoutHints(message: Message, hints: FalseHints): Message {
  const isOurs = message.role === 'tool' || message.role === 'system';
  if (!isOurs && kwargOf(message, 'reduced') === undefined) return message;
  const content = strip(message.content, hints);
  return content === message.content ? message : { ...message, content };
}

/** For a run's own messages, of which only a shortened result has a hint. */
export function withoutResultHint(message: Message, hints: FalseHints): Message {
  return kwargOf(message, 'fullText') === undefined ? message : withoutHints(message, hints);
}

function strip(content: Content, hints: FalseHints): Content {
  if (typeof content === 'string') return content.replace(hints, '');
  if (!content.some((part) => part.type === 'text' && part.text.search(hints) >= 0)) return content;
  return content.map((part) =>
    part.type === 'text' ? { ...part, text: part.text.replace(hints, '') } : part,
  );
}
