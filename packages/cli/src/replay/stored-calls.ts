import {
  argumentsText,
  callsOf,
  FINAL_ANSWER,
  isPlaceholder,
  kwargOf,
  outcomeOf,
  toExchanges,
  traceOf,
} from '../../../agent/src';
import { type Message, type MessageToolCall, REASON_FIELD } from '../../../core/src';
import { parsed } from '../trace/parsed';

export interface StoredCall extends MessageToolCall {
  at: number;
  /** False too if the store does not say, as when the run ended before the call did. */
  wasValid: boolean;
  /** What threw may have been the tool, or else a hook or a validator before it. */
  threw: boolean;
  isWaiting: boolean;
  /** The JSON that a reviewer put in place of the arguments. */
  edited: string | undefined;
  /** The runtime may have offered it, so that it is no loss if the module lacks it. */
  mayBeBuiltIn: boolean;
}

/** A call with one of these was refused, or may have ended before it was validated. */
const UNPROVEN = new Set([
  'unknown_tool',
  'forbidden',
  'invalid_json',
  'invalid_arguments',
  'too_large',
  'aborted',
  'budget_exceeded',
]);

const RUNTIME_TOOLS = new Set([
  FINAL_ANSWER,
  'expand_context',
  'read_result',
  'search_history',
  'search_tools',
]);

/** The calls in a conversation's traces, and any that an application's own loop stored. */
export function* storedCalls(messages: readonly Message[]): Generator<StoredCall> {
  yield* callsAmong(messages, () => false);
  for (const message of messages) {
    const trace = traceOf(message);
    if (!trace?.records) continue;
    const thinks = outcomeOf(trace)?.thinks ?? [];
    const linked = new Set(thinks.map(({ callId }) => callId));
    const replies = new Set(thinks.map(({ replyId }) => replyId));
    yield* callsAmong(trace.records, (call, asked, result) => {
      // No link is stored by an earlier release, nor for a sub-chain that never began.
      const mayLackLink = !replies.has(asked.id) || !succeeded(result);
      return linked.has(call.id) || (mayLackLink && hasOnlyTask(call));
    });
  }
}

function* callsAmong(
  records: readonly Message[],
  isDelegation: (call: MessageToolCall, asked: Message, result: Message | undefined) => boolean,
): Generator<StoredCall> {
  for (const [asked, ...results] of toExchanges(records)) {
    if (asked === undefined) continue;
    for (const call of callsOf(asked)) {
      const result = results.find((one) => one.role === 'tool' && one.toolCallId === call.id);
      const code = result && kwargOf(result, 'errorCode');
      yield {
        ...call,
        at: asked.createdAt,
        wasValid: code === undefined ? succeeded(result) : !UNPROVEN.has(code),
        threw: code === 'execution_failed' || code === 'interrupted',
        isWaiting: result !== undefined && isPlaceholder(result),
        edited: result && kwargOf(result, 'edited'),
        mayBeBuiltIn: RUNTIME_TOOLS.has(call.name) || isDelegation(call, asked, result),
      };
    }
  }
}

const succeeded = (result: Message | undefined) => result?.role === 'tool' && !result.isError;

function hasOnlyTask(call: MessageToolCall): boolean {
  const fields = Object.keys(Object(parsed(argumentsText(call))));
  return fields.filter((field) => field !== REASON_FIELD).join() === 'task';
}
