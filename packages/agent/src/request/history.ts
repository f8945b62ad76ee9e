import type { IntermediateTrace, Message } from '../../../core/src';
import type { CallIds } from '../trace/call-ids';
import { withoutHints, withoutResultHint } from '../trace/hints';
import { injectTrace } from '../trace/inject';
import { callsOf, traceOf } from '../trace/record';
import type { Sources } from './transcript';
import { wellFormed } from './well-formed';

/** What came before this run's own messages, with traces injected. Chat and desk share it. */
export interface History {
  conversation: Message[];
  inputTrace: Message[];
  traceChars: number;
}

/** An input that is part of an exchange cannot stand apart from the conversation. */
export function standsAlone(input: Message): boolean {
  return input.role !== 'tool' && callsOf(input).length === 0;
}

/** `earlierShare` is the part of the budget that the traces of earlier turns may take. */
export function buildHistory(
  { conversation, input, expanded, hints }: Sources,
  maxTraceChars: number,
  ids: CallIds,
  earlierShare = 1,
): History {
  const traced = conversation.filter((message) => traceOf(message)?.records.length).reverse();
  const askedFor = expanded.flatMap((id) => traced.find((message) => message.id === id) ?? []);
  const injected = new Map<Message, Message[]>();
  const seen = new Set<IntermediateTrace>();
  let traceChars = 0;

  // The newest traces are first in line for the budget, but one that was asked for goes ahead.
  for (const message of [input, ...askedFor, ...traced]) {
    if (message.role !== 'user' || seen.has(message.intermediateTrace)) continue;
    seen.add(message.intermediateTrace);
    const limit = message === input ? maxTraceChars : maxTraceChars * earlierShare;
    const { records, chars } = injectTrace(message, limit - traceChars);
    injected.set(
      message,
      records.map((record) => withoutHints(record, hints)),
    );
    traceChars += chars;
  }

  const inputTrace = injected.get(input) ?? [];
  injected.delete(input);
  const earlier = conversation.flatMap((message) => [
    withoutResultHint(message, hints),
    ...(injected.get(message) ?? []),
  ]);
  if (!standsAlone(input)) earlier.push(withoutResultHint(input, hints));
  return {
    conversation: wellFormed(earlier, ids),
    inputTrace: wellFormed(inputTrace, ids),
    traceChars,
  };
}
