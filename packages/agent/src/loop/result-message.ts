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
import type { BudgetError } from '../run/budget';
import type { Caller } from '../run/scope';
import { TraceExpansion } from '../toolset/expand-context';
import { denialText, HELD, isPlaceholder, UNDECIDED } from '../trace/pending';
import { fullTextOf, KWARG, kwargOf } from '../trace/record';
import type { CallOutcome, Suspension } from './suspension';

/** A call's result as the conversation keeps it: text, images and files, and never the raw value. */
export function resultMessage(
  toolCallId: string,
  { result, suspension }: CallOutcome,
  showsTraces: boolean,
): ToolMessage {
  const { resultForLlm, images = [], files = [], error, fullText, origin, meta } = result;
  const message: ToolMessage = {
    id: newMessageId(),
    role: 'tool',
    toolCallId,
    content: contentOf(resultForLlm, [...images, ...files]),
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

export function overBudget(call: MessageToolCall, { code, message }: BudgetError): ToolReturn {
  return notRun(call, code, `The call did not run. ${message}`);
}

/** The result of a suspended call that will not go on. */
export function denial(call: MessageToolCall, suspension: Suspension, why: string): ToolReturn {
  if (suspension.kind !== 'decision') {
    const text = denialText(HELD, why);
    return { ...notRun(call, 'denied', text), resultForLlm: text };
  }
  // It names what the reviewer was shown.
  const { kind, ...meta } = suspension.pending;
  const message = denialText(kind && 'result_required', why);
  return failure({ code: 'denied', message }, meta, message);
}

/** What a stored result still knows of itself, after a pause. */
export function recalledResult(call: MessageToolCall, message: ToolMessage): ToolReturn {
  const resultForLlm = fullTextOf(message);
  const meta = { toolName: call.name, callId: call.id, arguments: argumentsOf(call, message) };
  const code = kwargOf(message, 'errorCode');
  if (code !== undefined) return failure({ code, message: resultForLlm }, meta, resultForLlm);
  return { ok: true, origin: undefined, resultForLlm, meta };
}

function argumentsOf({ arguments: written }: MessageToolCall, message: ToolMessage): unknown {
  const args = kwargOf(message, 'edited') ?? written;
  try {
    return typeof args === 'string' ? JSON.parse(args) : args;
  } catch {
    return args;
  }
}

/** Reports the calls that had been asked about as denied, when their pause ends with no decision. */
export function auditUndecided(
  tools: Pick<ToolView, 'auditOutcome'>,
  suspensions: readonly Suspension[],
  { deps, conversationId }: Caller,
): void {
  for (const one of suspensions) {
    if (one.kind === 'queued') continue;
    const name = one.kind === 'decision' ? one.pending.toolName : mendName(one.saved.name);
    const call = { id: one.callId, name, arguments: undefined };
    tools.auditOutcome(denial(call, one, UNDECIDED), { deps, conversationId });
  }
}
