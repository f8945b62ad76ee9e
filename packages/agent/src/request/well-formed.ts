import {
  type AssistantMessage,
  emptyTrace,
  type Message,
  type ToolMessage,
} from '../../../core/src';
import type { CallIds } from '../trace/call-ids';
import { callsOf, KWARG, unknownResult } from '../trace/record';

/**
 * The messages as a request holds them: each call is followed directly by its one result, and no
 * id repeats or is among `ids`. A result that answers no call is left out. No message is changed.
 */
export function wellFormed(messages: readonly Message[], ids: CallIds): Message[] {
  const request: Message[] = [];
  messages.forEach((message, at) => {
    if (message.role === 'tool') return;
    if (callsOf(message).length === 0) request.push(withoutStoredParts(message));
    else appendExchange(request, message as AssistantMessage, resultsAfter(messages, at), ids);
  });
  return request;
}

/** The results before the next assistant message, in the order of the calls that they answer. */
function resultsAfter(messages: readonly Message[], at: number): (ToolMessage | undefined)[] {
  const calls = callsOf(messages[at] as Message);
  const results = new Array<ToolMessage | undefined>(calls.length);
  for (let next = at + 1, expected = 0; expected < calls.length; next++) {
    const message = messages[next];
    if (message === undefined || message.role === 'assistant') break;
    if (message.role !== 'tool') continue;
    const position =
      calls[expected]?.id === message.toolCallId
        ? expected
        : calls.findIndex(({ id }, index) => id === message.toolCallId && !results[index]);
    if (position >= 0) results[position] = message;
    while (results[expected]) expected++;
  }
  return results;
}

function appendExchange(
  request: Message[],
  asked: AssistantMessage,
  results: (ToolMessage | undefined)[],
  ids: CallIds,
): void {
  const at = request.push(asked) - 1;
  const calls = callsOf(asked);
  let renamed: typeof asked.toolCalls;
  calls.forEach((call, position) => {
    const id = ids.claim(call.id, `${asked.id} ${position}`);
    const result = results[position] ?? unknownResult(asked, id);
    request.push(
      withoutStoredParts(result.toolCallId === id ? result : { ...result, toolCallId: id }),
    );
    if (id !== call.id) (renamed ??= [...calls])[position] = { ...call, id };
  });
  if (renamed) request[at] = { ...asked, toolCalls: renamed };
}

/** Leaves behind what a message carries for later: its trace, and a shortened result's whole. */
export function withoutStoredParts(message: Message): Message {
  if (message.role === 'user') return { ...message, intermediateTrace: emptyTrace() };
  if (message.additionalKwargs?.[KWARG.fullText] === undefined) return message;
  const { [KWARG.fullText]: _, ...additionalKwargs } = message.additionalKwargs;
  return { ...message, additionalKwargs };
}
