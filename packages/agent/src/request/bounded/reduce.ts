import {
  attachmentsOf,
  clip,
  contentOf,
  type Message,
  type MessageToolCall,
  shorten,
  textOf,
} from '../../../../core/src';
import { readHint } from '../../trace/hints';
import { argumentsText, callsOf, KWARG, type Reduction } from '../../trace/record';
import { readableTextOf } from '../../trace/text-files';
import { argumentsId } from '../../trace/texts';
import { type Entry, isStub, type Measure, measureAll } from './entry';

const PREVIEW_CHARS = 80;
const MAX_OLD_ARGUMENT_CHARS = 400;

/** Leaves out what is long in the entry's messages for which `goes` holds. */
export function stubEntry(
  entry: Entry,
  goes: (at: number) => boolean,
  maxTextChars: number,
  measure: Measure,
): void {
  entry.shown = entry.shown.map((shown, at) => {
    if (isStub(shown) || !goes(at)) return shown;
    const source = entry.source[at] ?? shown;
    const stub = shown.role === 'tool' ? resultStub(shown, source) : textStub(shown, maxTextChars);
    return measure(stub) < measure(shown) ? marked(stub, 'stub') : shown;
  });
  entry.chars = measureAll(entry.shown, measure);
}

function resultStub(shown: Message, source: Message): Message {
  const text = readableTextOf(source);
  const attached = attachmentsOf(shown.content).length;
  const size = `${text.length} characters${attached ? ` and ${attached} attached` : ''}`;
  const note = `[Left out to save room: ${size}.${readHint(readableId(shown, source))}]`;
  return { ...shown, content: `${note}\n${clip(text, PREVIEW_CHARS)}` };
}

function textStub(shown: Message, maxChars: number): Message {
  const text = shorten(textOf(shown.content), maxChars, shown.id);
  const stub = { ...shown };
  if (text !== textOf(shown.content)) stub.content = contentOf(text, attachmentsOf(shown.content));
  if (stub.role !== 'assistant') return stub;
  if (stub.toolCalls) stub.toolCalls = callsOf(stub).map(callStub);
  // A provider's own copy of the reply would bring all of it back.
  delete stub.providerData;
  return stub;
}

function callStub(call: MessageToolCall): MessageToolCall {
  const whole = argumentsText(call);
  if (whole.length <= MAX_OLD_ARGUMENT_CHARS) return call;
  // Providers want an object here.
  const stub = { shortened_arguments: clip(whole, PREVIEW_CHARS * 2), id: argumentsId(call.id) };
  return { ...call, arguments: JSON.stringify(stub) };
}

/** Keeps the head and tail of the longest results, and as much of them as `fits` allows. */
export function shortenResults(
  entries: readonly Entry[],
  fits: (shown: Message[]) => boolean,
  measure: Measure,
): void {
  const cutTo = (cap: number) =>
    entries.map(({ shown, source }) => shown.map((one, at) => cut(one, source[at] ?? one, cap)));
  const lengths = entries.flatMap(({ shown }) => shown.map((one) => textOf(one.content).length));
  let low = 0;
  for (let high = lengths.reduce((a, b) => Math.max(a, b), 0); low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(cutTo(middle).flat())) low = middle;
    else high = middle - 1;
  }
  cutTo(low).forEach((shown, at) => {
    Object.assign(entries[at] as Entry, { shown, chars: measureAll(shown, measure) });
  });
}

function cut(shown: Message, source: Message, cap: number): Message {
  const { length } = textOf(shown.content);
  if (shown.role !== 'tool' || length <= cap) return shown;
  const text = shorten(readableTextOf(source), cap, readableId(shown, source));
  if (text.length >= length) return shown;
  return marked({ ...shown, content: contentOf(text, attachmentsOf(shown.content)) }, 'shortened');
}

/** A call whose id came twice is shown under another, which no record has. */
function readableId(shown: Message, source: Message): string {
  const isSame =
    shown.role === 'tool' && source.role === 'tool' && shown.toolCallId === source.toolCallId;
  return isSame ? shown.toolCallId : source.id;
}

export function marked(message: Message, how: Reduction): Message {
  return { ...message, additionalKwargs: { ...message.additionalKwargs, [KWARG.reduced]: how } };
}
