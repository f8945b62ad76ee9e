import type { ModelMessage } from 'ai' with { 'resolution-mode': 'import' };
import { canonicalJson, type ToolCallRequest } from '../../core/src';

/** Whether the last message approves this very call. Models reuse ids, so an id is not enough. */
export function isApprovedIn(messages: ModelMessage[], call: ToolCallRequest): boolean {
  const last = messages.at(-1);
  if (last?.role !== 'tool') return false;
  if (last.content.some((part) => part.type === 'tool-result' && part.toolCallId === call.id)) {
    return false;
  }
  const parts = messages.flatMap(({ role, content }) =>
    role === 'assistant' && typeof content !== 'string' ? content : [],
  );
  const isThisCall = (part: object) => 'toolCallId' in part && part.toolCallId === call.id;
  const shown = parts.filter((part) => part.type === 'tool-call').findLast(isThisCall);
  const asked = parts.filter((part) => part.type === 'tool-approval-request').findLast(isThisCall);
  if (!asked || !shown || shown.toolName !== call.name) return false;
  return (
    canonicalJson(shown.input) === canonicalJson(call.arguments) &&
    last.content.some(
      (part) =>
        part.type === 'tool-approval-response' &&
        part.approvalId === asked.approvalId &&
        part.approved === true,
    )
  );
}
