import type { IntermediateResult, Message } from '../../../core/src';
import { argumentsText, callsOf, traceOf } from './record';
import { readableTextOf } from './text-files';
import { indexOf } from './trace-index';

/** A conversation up to now: its messages with their traces, and then one chain's own messages. */
export type Past = IntermediateResult['context'];

/** The id under which a call's arguments are read, from the one that reads its result. */
export const argumentsId = (id: string) => `${id}:arguments`;

/** Oldest first. */
export function messagesIn({ conversation, currentInput, intermediateMsgs }: Past): Message[] {
  const traced = [...conversation, currentInput].flatMap((message) => [
    message,
    ...(traceOf(message)?.records ?? []),
  ]);
  return traced.concat(intermediateMsgs);
}

/** The whole text of a call's result, of a message, or of a call's arguments. */
export function findText(past: Past, id: string): string | undefined {
  const result = findResult(past, id);
  if (result) return readableTextOf(result);
  const messages = messagesIn(past);
  const message = messages.findLast((one) => one.id === id);
  if (message) return readableTextOf(message);

  const at = messages.findLastIndex(
    (one) => one.role === 'tool' && [one.toolCallId, one.id].some((own) => argumentsId(own) === id),
  );
  const answer = messages[at];
  const calls = messages.slice(0, at).flatMap(callsOf);
  const call = answer?.role === 'tool' && calls.findLast((one) => one.id === answer.toolCallId);
  return call ? argumentsText(call) : undefined;
}

export function findResult(past: Past, callId: string): Message | undefined {
  const { conversation, currentInput, intermediateMsgs } = past;
  const answers = (message: Message) => message.role === 'tool' && message.toolCallId === callId;
  const resultOn = (message: Message | undefined) => {
    const records = message && traceOf(message)?.records;
    return records?.length ? indexOf(records).results.get(callId) : undefined;
  };
  return (
    intermediateMsgs.findLast(answers) ??
    resultOn([...conversation, currentInput].findLast(resultOn)) ??
    conversation.findLast(answers)
  );
}
