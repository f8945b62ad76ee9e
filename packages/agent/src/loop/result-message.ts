import type { ToolView } from '../../../core/src';
import {
  contentOf,
  failure,
  mendName,
  type MessageToolCall,
  newMessageId,
  type ToolMessage,
  type ToolReturn,
} from '../../../core/src';
import type { PendingCall } from '../run/checkpoint';
import type { Caller } from '../run/scope';
import { TraceExpansion } from '../toolset/expand-context';
import { denialText, isPlaceholder, UNDECIDED } from '../trace/pending';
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

/** The result of a suspended call that will not go on. */
export function denial(call: MessageToolCall, suspension: Suspension, why: string): ToolReturn {
  if (suspension.kind === 'approval') return refusal(suspension.pending, why);
  const text = denialText(true, why);
  return { ...notRun(call, 'denied', text), resultForLlm: text };
}

/** The same for a call that waited for approval. It names what the reviewer was shown. */
export function refusal(pending: PendingCall, why: string): ToolReturn {
  const message = denialText(false, why);
  return failure({ code: 'denied', message }, pending, message);
}

/** Reports the calls that had been asked about as denied, when their pause ends with no decision. */
export function auditUndecided(
  tools: Pick<ToolView, 'auditOutcome'>,
  suspensions: readonly Suspension[],
  { deps, conversationId }: Caller,
): void {
  for (const one of suspensions) {
    if (one.kind === 'queued') continue;
    const name = one.kind === 'approval' ? one.pending.toolName : mendName(one.saved.name);
    const call = { id: one.callId, name, arguments: undefined };
    tools.auditOutcome(denial(call, one, UNDECIDED), { deps, conversationId });
  }
}
