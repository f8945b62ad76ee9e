import {
  argumentsText,
  callsOf,
  childInput,
  outcomeOf,
  type SentEntry,
  sizeOf,
  type Think,
  toExchanges,
  traceOf,
} from '../../../agent/src';
import { type Message, shortHash, type UserMessage } from '../../../core/src';
import type { SentRequest, ShownMessage } from '../reports';
import { shown } from './model-view';
import { entriesAfter, reductionOf } from './outline';
import { parsed } from './parsed';

/** One of a turn's requests, from its stored outline and the messages that the outline names. */
export function sentRequest(
  conversation: readonly Message[],
  input: UserMessage,
  index: number,
): SentRequest | undefined {
  const thinks = outcomeOf(input.intermediateTrace)?.thinks ?? [];
  const think = thinks[index];
  if (think === undefined) return undefined;
  const chain = thinks.slice(0, index + 1).filter(({ spanId }) => spanId === think.spanId);
  const entries = chain.reduce(entriesAfter, []);
  const all = conversation.flatMap((message) => [message, ...(traceOf(message)?.records ?? [])]);
  const stored = new Map([...all, ...taskOf(input, think)].map((one) => [one.id, one]));

  const sentIds = new Set(entries.map(idOf));
  const earlier = accountedFor(conversation.slice(0, conversation.indexOf(input)), entries);
  const own = exchangesOf(input, chain.slice(0, -1));
  return {
    messages: entries.map((entry) => shownEntry(entry, stored.get(idOf(entry) ?? ''))),
    leftOut: [...earlier, ...own].filter(({ id }) => !sentIds.has(id)).map(shown),
  };
}

/** The earlier messages of which the outline can say whether they were sent. */
function accountedFor(earlier: readonly Message[], entries: SentEntry[]): readonly Message[] {
  const counted = entries.find((entry) => 'unlisted' in entry);
  if (!counted) return earlier;
  // Those that are only counted begin with a message, or with a part of its trace.
  const { firstId = '' } = counted;
  const isFirst = ({ id }: Message) => id === firstId || firstId.startsWith(`${id}_trace_`);
  const start = earlier.findIndex((one) => isFirst(one) || traceOf(one)?.records.some(isFirst));
  return earlier.slice(0, Math.max(start, 0));
}

/** The exchanges that these thinks began. */
function exchangesOf(input: UserMessage, thinks: Think[]): Message[] {
  const replyIds = new Set(thinks.map(({ replyId }) => replyId));
  return toExchanges(input.intermediateTrace.records)
    .filter(([asked]) => replyIds.has(asked?.id))
    .flat();
}

/** A sub-chain's input is stored only as the task in the call that started it. */
function taskOf(input: UserMessage, { callerId, callId = '' }: Think): Message[] {
  const call = input.intermediateTrace.records.flatMap(callsOf).find(({ id }) => id === callId);
  const { task } = Object(call && parsed(argumentsText(call))) as { task?: unknown };
  if (typeof task !== 'string') return [];
  return [childInput(input, task, `${callerId}_${shortHash(callId)}`)];
}

function idOf(entry: SentEntry): string | undefined {
  if ('unlisted' in entry) return undefined;
  return 'message' in entry ? entry.message.id : entry[0];
}

function shownEntry(entry: SentEntry, stored: Message | undefined): ShownMessage {
  const blank = { text: '', attachments: [], calls: [], isError: false };
  if ('unlisted' in entry) {
    const { unlisted, chars } = entry;
    return { ...blank, unlisted, chars, role: 'history', textIs: 'missing' };
  }
  const [id, role, chars, position] =
    'message' in entry
      ? [entry.message.id, entry.message.role, sizeOf(entry.message), entry.position]
      : entry;
  const storedChars = stored && sizeOf(stored) !== chars ? sizeOf(stored) : undefined;
  const heading = /_trace_\d+$/.test(id) ? 'trace heading' : undefined;
  const facts = { chars, storedChars, position: position ?? heading, reduced: reductionOf(entry) };
  if ('message' in entry) return { ...shown(entry.message), ...facts };
  if (!stored) return { ...blank, ...facts, role, textIs: 'missing' };
  return { ...shown(stored), ...facts, textIs: storedChars === undefined ? undefined : 'stored' };
}
