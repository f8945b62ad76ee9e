import {
  type AssistantMessage,
  emptyTrace,
  type Message,
  shortHash,
  type ToolMessage,
} from '../../../core/src';
import { callsOf, KWARG, unknownResult } from '../trace/record';

/** The call ids of one part of a request, which must also differ from those of the other part. */
export class CallIds {
  readonly #own = new Set<string>();
  rival: CallIds | undefined;

  /** The id itself if it is free, and otherwise one that depends only on where the call stands. */
  claim(id: string, asked: Message, position: number): string {
    let claimed = id;
    for (let attempt = 0; !claimed || this.#has(claimed); attempt++) {
      claimed = `call_${shortHash(`${asked.id} ${position} ${attempt && this.#own.size + attempt}`)}`;
    }
    this.#own.add(claimed);
    return claimed;
  }

  #has(id: string): boolean {
    return this.#own.has(id) || (this.rival !== undefined && this.rival.#own.has(id));
  }
}

/**
 * Appends `messages`, from `start` on, so that each call is followed directly by its one result
 * and no id repeats. A result that answers no call is left out. Nothing given is changed.
 */
export function appendWellFormed(
  request: Message[],
  messages: readonly Message[],
  ids: CallIds,
  start = 0,
): Message[] {
  for (let at = start; at < messages.length; at++) {
    const message = messages[at] as Message;
    if (message.role === 'tool') continue;
    if (callsOf(message).length === 0) request.push(forModel(message));
    else appendExchange(request, message as AssistantMessage, resultsAfter(messages, at), ids);
  }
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
    const id = ids.claim(call.id, asked, position);
    const result = results[position] ?? unknownResult(asked, id);
    request.push(forModel(result.toolCallId === id ? result : { ...result, toolCallId: id }));
    if (id !== call.id) (renamed ??= [...calls])[position] = { ...call, id };
  });
  if (renamed) request[at] = { ...asked, toolCalls: renamed };
}

/** Leaves behind what a message carries for later: its trace, and a shortened result's whole. */
export function forModel(message: Message): Message {
  if (message.role === 'user') return { ...message, intermediateTrace: emptyTrace() };
  if (message.additionalKwargs?.[KWARG.fullText] === undefined) return message;
  const { [KWARG.fullText]: _, ...additionalKwargs } = message.additionalKwargs;
  return { ...message, additionalKwargs };
}
