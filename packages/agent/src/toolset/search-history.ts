import {
  andThen,
  type Args,
  MaxResultChars,
  MergeContext,
  type Message,
  type MessageToolCall,
  Tool,
  ToolContext,
  wholeCharacterIndex,
} from '../../../core/src';
import { READ_BY_ID_HINT } from '../trace/hints';
import { argumentsText, callsOf, toExchanges } from '../trace/record';
import { readableTextOf } from '../trace/text-files';
import { type Hit, searchTexts } from '../trace/search';
import { argumentsId, findResult, messagesIn, type Past } from '../trace/texts';
import { oneLine } from '../trace/tree';
import { type Lookback, lookbackOf, wholePast } from './lookback';

const Params = {
  type: 'object',
  properties: {
    query: { type: 'string', minLength: 1, maxLength: 1000, description: 'Words that it holds.' },
    limit: { type: 'integer', minimum: 1, maximum: 20, default: 5 },
  },
  required: ['query'],
} as const;

const EXCERPT_CHARS = 240;
const SHOWN_ARGUMENT_CHARS = 100;

/** Their results only repeat others. */
const LOOKING_BACK = new Set(['search_history', 'read_result']);

/** A message, or a call and its result. */
interface Item {
  message: Message;
  call?: MessageToolCall;
}

@Tool({
  name: 'search_history',
  description: 'Finds earlier calls, results and messages of this conversation, shown or not.',
  params: Params,
  idempotent: true,
})
@MaxResultChars(Infinity)
export class SearchHistoryTool {
  run({ query, limit = 5 }: Args<typeof Params>, @MergeContext() { intermediate }: ToolContext) {
    if (!intermediate) return 'There is no history to search: this call is not part of a chain.';
    const lookback = lookbackOf(intermediate);
    return andThen(wholePast(lookback), (past) =>
      listOf(searchTexts(itemsIn(past), textsOf, query), limit, lookback),
    );
  }
}

function listOf(hits: Hit<Item>[], limit: number, { past, pageChars }: Lookback): string {
  if (hits.length === 0) return 'Nothing matches. Try other words.';

  const lines: string[] = [];
  let room = pageChars;
  for (const hit of hits.slice(0, limit)) {
    const line = describe(hit, past);
    if ((room -= line.length) < 0 && lines.length > 0) break;
    lines.push(line);
  }
  return [`The best ${lines.length} of ${hits.length}.${READ_BY_ID_HINT}`, ...lines].join('\n');
}

function itemsIn(past: Past): Item[] {
  return toExchanges(messagesIn(past)).flatMap((exchange) => {
    const [head] = exchange as [Message];
    const answered = callsOf(head).flatMap((call) => {
      const message = exchange.find((one) => one.role === 'tool' && one.toolCallId === call.id);
      return message && !LOOKING_BACK.has(call.name) ? [{ message, call }] : [];
    });
    // The input is always shown, and is likely to hold the very words of the query.
    return head === past.currentInput ? answered : [{ message: head }, ...answered];
  });
}

function textsOf({ message, call }: Item): string[] {
  const text = readableTextOf(message);
  return call ? [text, argumentsText(call), call.name] : [text];
}

function describe({ item, text: which, offset }: Hit<Item>, past: Past): string {
  const { message, call } = item;
  const text = readableTextOf(message);
  const found = excerpt(text, which === 0 ? offset : 0, EXCERPT_CHARS);
  const size = `${text.length} characters, from offset ${found.start}`;
  if (!call) return `- ${message.id}: ${message.role} message, ${size}: ${found.text}`;

  // A call's id reads the latest call that has it, and one that was not recalled may come again.
  const id = findResult(past, call.id) === message ? call.id : message.id;
  const whole = argumentsText(call);
  const args = excerpt(whole, which === 1 ? offset : 0, SHOWN_ARGUMENT_CHARS).text;
  const more = which === 1 && args !== whole ? ` (${argumentsId(id)})` : '';
  return `- ${id}: result of ${oneLine(call.name)} ${args}${more}, ${size}: ${found.text}`;
}

/** On one line, so that no text can pass for another hit. */
function excerpt(text: string, offset: number, length: number) {
  const from = Math.max(Math.min(offset - Math.floor(length / 3), text.length - length), 0);
  const start = wholeCharacterIndex(text, from);
  const end = wholeCharacterIndex(text, start + length);
  const line = text.slice(start, end).replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
  return { start, text: `${start > 0 ? '…' : ''}${line}${end < text.length ? '…' : ''}` };
}
