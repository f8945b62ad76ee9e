import { contentOf, attachmentsOf, type Message, shorten, textOf } from '../../../core/src';
import { argumentsText, callsOf, fullTextOf, totalSize } from './record';

/** Copies of one exchange's records, with its longest texts shortened to fit about `maxChars`. */
export function fitExchange(records: readonly Message[], maxChars: number): Message[] {
  const lengths = records.flatMap((record) => [
    textOf(record.content).length,
    ...callsOf(record).map((call) => argumentsText(call).length),
  ]);
  const fixed = totalSize(records) - lengths.reduce((sum, length) => sum + length, 0);
  const cap = fairShare(lengths, maxChars - fixed);
  return records.map((record) => shortenRecord(record, cap));
}

/** The longest that any text may be, if short texts stay whole and the sum fits `room`. */
function fairShare(lengths: number[], room: number): number {
  let sharing = lengths.length;
  for (const length of lengths.toSorted((a, b) => a - b)) {
    if (length * sharing > room) return Math.max(Math.floor(room / sharing), 1);
    room -= length;
    sharing--;
  }
  return Infinity;
}

function shortenRecord(record: Message, cap: number): Message {
  const copy = { ...record };
  const text = textOf(record.content);
  if (text.length > cap) {
    const callId = record.role === 'tool' ? record.toolCallId : undefined;
    const short = shorten(fullTextOf(record), cap, callId);
    if (short.length < text.length) copy.content = contentOf(short, attachmentsOf(record.content));
  }
  if (copy.role === 'assistant' && copy.toolCalls) {
    copy.toolCalls = copy.toolCalls.map((call) => {
      const whole = argumentsText(call);
      if (whole.length <= cap) return call;
      // Providers want an object here, so the excerpt goes inside one. Escaping may double it.
      const short = JSON.stringify({ shortened_arguments: shorten(whole, Math.floor(cap / 3)) });
      return short.length < whole.length ? { ...call, arguments: short } : call;
    });
  }
  return copy;
}
