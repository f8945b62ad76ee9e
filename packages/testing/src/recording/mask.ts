// Takes out of a request what differs from run to run, and puts this run's ids into a reply.
import { createHash } from 'node:crypto';
import {
  attachmentsOf,
  isRecord,
  mapValues,
  type Message,
  type ModelReply,
  type ModelRequest,
  remember,
  textOf,
  toArray,
} from '../../../core/src';
import type { Exchange, Lines, RecordedMessage, RecordedRequest } from './format';

const anyOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join('|');

const IDS = anyOf([
  /msg_[\da-f]{16}_\d+/,
  /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/,
  // Digits alone are a number, unless the trace calls them a span.
  /(?<=span=)\d{16}/,
  /(?=\d*[a-f])(?:[\da-f]{32}|[\da-f]{24}|[\da-f]{16})/,
]);

const TIMES = new RegExp(
  anyOf([
    /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?/,
    // What `Date` gives as text, in UTC, for a locale, and as a number.
    /\w{3} \w{3} \d\d \d{4} \d\d:\d\d:\d\d GMT[+-]\d{4}(?: \([^)\n]*\))?/,
    /\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT/,
    /\b\d{1,4}[/.]\d\d?[/.]\d{1,4},? \d\d?:\d\d:\d\d(?:\s[AP]M)?/,
    /(?<![\w.])(?:1[6-9]|2[01])\d{11}\b/,
  ]),
  'g',
);

/** A shorter id, such as `1`, would be found in any text. */
const MIN_CALL_ID_IN_TEXT = 6;

export class Mask {
  readonly request: RecordedRequest;
  /** Each id of the request, and what stands for it. */
  readonly #marks = new Map<string, string>();
  readonly #ids: RegExp;

  constructor(
    { messages, tools, toolChoice, stop }: ModelRequest,
    private readonly ignore: readonly RegExp[],
  ) {
    const callIds = messages
      .flatMap((message) => (message.role === 'tool' ? [message.toolCallId] : []))
      .filter((id) => id.length >= MIN_CALL_ID_IN_TEXT);
    const spanIds = messages.flatMap(
      ({ content }) => textOf(content).match(/(?<=span=)\d{16}/g) ?? [],
    );
    const known = [...callIds, ...spanIds]
      .sort((a, b) => b.length - a.length)
      .map((id) => id.replace(/\W/g, '\\$&'));
    this.#ids = new RegExp(
      `(?:(?<![\\da-z])|(?<=\\\\n))(?:${[...known, IDS].join('|')})(?![\\da-z])`,
      'gi',
    );
    this.request = {
      tools: mapTexts(tools, (text) => this.#hide(text)),
      toolChoice,
      stop,
      messages: messages.map((message) => this.#messageOf(message)),
    };
  }

  /** Only the fields named here are kept, so nothing of a provider's own reaches the file. */
  record({ text, toolCalls, finish, usage, sources }: ModelReply): Exchange['reply'] {
    const hide = (words: string) => words.replace(this.#ids, (id) => this.#marks.get(id) ?? id);
    const { inputTokens, outputTokens, cachedInputTokens } = usage ?? {};
    return asJson({
      text: typeof text === 'string' ? linesOf(hide(text)) : undefined,
      toolCalls: toolCalls?.map(({ id, name, arguments: args }) => ({
        id,
        name,
        arguments: mapTexts(args, hide),
      })),
      finish,
      usage: usage && { inputTokens, outputTokens, cachedInputTokens },
      sources,
    }) as Exchange['reply'];
  }

  replay({ text, ...rest }: Exchange['reply']): ModelReply {
    const ids = new Map(Array.from(this.#marks, ([id, mark]) => [mark, id]));
    const reply = text === undefined ? rest : { text: toArray(text).join('\n'), ...rest };
    return mapTexts(reply, (words) => words.replace(/‹id\d+›/g, (mark) => ids.get(mark) ?? mark));
  }

  #messageOf(message: Message): RecordedMessage {
    const { role, content } = message;
    const text = this.#hide(textOf(content));
    const attached = attachmentsOf(content).map(({ data, ...part }) => ({
      ...part,
      sha256: createHash('sha256').update(data).digest('hex'),
    }));
    const calls = role === 'assistant' ? message.toolCalls : undefined;
    return {
      role,
      ...(role === 'tool' && { answers: this.#markOf(message.toolCallId) }),
      ...(role === 'tool' && message.isError && { isError: true }),
      ...(text !== '' && { text: linesOf(text) }),
      ...(attached.length > 0 && { attached }),
      ...(calls?.length && {
        toolCalls: calls.map(({ id, name, arguments: args }) => ({
          id: this.#markOf(id),
          name,
          arguments: mapTexts(args, (words) => this.#hide(words)),
        })),
      }),
    };
  }

  #hide(text: string): string {
    return this.ignore
      .reduce((rest, pattern) => rest.replace(pattern, '‹ignored›'), text.replaceAll('\r\n', '\n'))
      .replace(this.#ids, (id) => this.#markOf(id))
      .replace(TIMES, '‹time›');
  }

  #markOf(id: string): string {
    return remember(this.#marks, id, () => `‹id${this.#marks.size + 1}›`);
  }
}

const asJson = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

const linesOf = (text: string): Lines => (text.includes('\n') ? text.split('\n') : text);

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as T;
  if (!isRecord(value)) return value;
  const fields = Object.entries(mapValues(value, (field) => mapTexts(field, change)));
  return Object.fromEntries(fields.map(([key, field]) => [change(key), field])) as T;
}
