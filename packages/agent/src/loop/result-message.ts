import {
  contentOf,
  failure,
  type MessageToolCall,
  newMessageId,
  type ToolMessage,
  type ToolReturn,
} from '../../../core/src';
import { TraceExpansion } from '../toolset/expand-context';
import { denialText, isPlaceholder } from '../trace/pending';
import { KWARG } from '../trace/record';
import type { CallOutcome, Suspension } from './suspension';

/** A call's result as the conversation keeps it: text and images, and never the raw value. */
export function resultMessage(
  toolCallId: string,
  { result, suspension }: CallOutcome,
  showsTraces: boolean,
): ToolMessage {
  const { resultForLlm, images, error, fullText, origin, meta } = result;
  const message: ToolMessage = {
    id: newMessageId(),
    role: 'tool',
    toolCallId,
    content: contentOf(resultForLlm, images),
    createdAt: Date.now(),
  };
  if (error) {
    message.isError = true;
    note(message, KWARG.errorCode, error.code);
    if (!suspension && isPlaceholder(message)) note(message, KWARG.final, 'true');
  }
  if (fullText !== undefined) note(message, KWARG.fullText, fullText);
  if (meta.reason !== undefined) note(message, KWARG.reason, meta.reason);
  if (origin instanceof TraceExpansion) {
    if (showsTraces) note(message, KWARG.expanded, origin.messageId);
    else message.content = 'Earlier work is not shown in this chain, so there is none to expand.';
  }
  return message;
}

function note(message: ToolMessage, key: string, value: string): void {
  (message.additionalKwargs ??= {})[key] = value;
}

export function notRun(call: MessageToolCall, code: string, message: string): ToolReturn {
  const meta = { toolName: call.name, callId: call.id, arguments: call.arguments };
  return failure({ code, message }, meta);
}

/** The result of a suspended call that will not go on. `reason` is the model's, for the call. */
export function denial(
  call: MessageToolCall,
  { kind }: Suspension,
  why: string,
  reason?: string,
): ToolReturn {
  const text = denialText(kind !== 'approval', why);
  const result = notRun(call, 'denied', text);
  return { ...result, resultForLlm: text, meta: { ...result.meta, ...(reason && { reason }) } };
}
