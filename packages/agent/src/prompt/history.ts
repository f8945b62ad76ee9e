import type { IntermediateTrace, Message } from '../../../core/src';
import { injectTrace } from '../trace/inject';
import { callsOf } from '../trace/record';
import { appendWellFormed, type CallIds } from './well-formed';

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

export function buildHistory(
  conversation: readonly Message[],
  input: Message,
  maxTraceChars: number,
  ids: CallIds,
): History {
  let traceChars = 0;
  const injected = new Set<IntermediateTrace>();
  const traceAfter = (message: Message): Message[] => {
    if (message.role !== 'user' || !message.intermediateTrace?.records.length) return [];
    if (injected.has(message.intermediateTrace)) return [];
    injected.add(message.intermediateTrace);
    const { records, chars } = injectTrace(message, maxTraceChars - traceChars);
    traceChars += chars;
    return records;
  };

  // The newest traces are first in line for the budget.
  const inputTrace = traceAfter(input);
  const turns = conversation.toReversed().map((message) => [message, ...traceAfter(message)]);
  const earlier = turns.reverse().flat();
  if (!standsAlone(input)) earlier.push(input);
  return {
    conversation: appendWellFormed([], earlier, ids),
    inputTrace: appendWellFormed([], inputTrace, ids),
    traceChars,
  };
}
