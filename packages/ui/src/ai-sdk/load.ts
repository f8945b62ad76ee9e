import type { Brain } from '../../../agent/src';
import type { Content } from '../../../core/src';
import { answerMetadata } from '../shared/shown';
import { isWaiting, type StoredCall, type StoredStep, storedTurns } from '../shared/stored';
import { approvalMetadata } from './edit';

/** A message as the AI SDK's chat client holds it: the JSON of its `UIMessage`. */
export interface UiMessage {
  id: string;
  role: 'user' | 'assistant';
  parts: { type: string; [field: string]: unknown }[];
}

type Part = UiMessage['parts'][number];

/**
 * A stored conversation and its waiting calls, as the `messages` that a chat starts with.
 *
 * A run that is under way elsewhere shows its results once it ends.
 */
export async function loadUiMessages(
  brain: Pick<Brain<never>, 'memory' | 'pending'>,
  conversationId: string,
): Promise<UiMessage[]> {
  const messages: UiMessage[] = [];
  for (const { input, steps, value } of await storedTurns(brain, conversationId)) {
    if (input) messages.push({ id: input.id, role: 'user', parts: userParts(input.content) });
    const [first] = steps;
    const parts = steps.flatMap(stepParts);
    if (value !== undefined) parts.push({ type: 'data-value', data: value });
    if (first) messages.push({ id: first.id, role: 'assistant', parts });
  }
  return messages;
}

function userParts(content: Content): Part[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return content.map((part) => {
    if (part.type === 'text') return { type: 'text', text: part.text };
    const { mediaType, data } = part;
    const named = part.type === 'file' && part.name !== undefined && { filename: part.name };
    return { type: 'file', mediaType, url: `data:${mediaType};base64,${data}`, ...named };
  });
}

function stepParts(step: StoredStep, at: number, steps: StoredStep[]): Part[] {
  // The client looks for the calls that wait in the last step alone.
  const before = steps[at - 1];
  return [
    ...(before && isWaiting(before) ? [] : [{ type: 'step-start' }]),
    ...(step.text ? [{ type: 'text', text: step.text, state: 'done' }] : []),
    ...step.calls.map((call) => ({
      type: `tool-${call.name}`,
      toolCallId: call.id,
      input: call.input,
      providerExecuted: call.pending?.kind !== 'result',
      ...stateOf(call),
    })),
  ];
}

function stateOf({ id, input, shown, pending, denial }: StoredCall) {
  if (pending?.kind === 'result') {
    return { state: 'input-available', callProviderMetadata: answerMetadata(pending) };
  }
  if (pending) {
    const reason = pending.reason !== undefined && { requestReason: pending.reason };
    return {
      state: 'approval-requested',
      approval: { id: pending.callId, ...reason },
      callProviderMetadata: approvalMetadata(input),
    };
  }
  if (!shown) return { state: 'input-available' };
  if (denial !== undefined) {
    const approval = { id, approved: false, ...(denial !== '' && { reason: denial }) };
    return { state: 'output-denied', approval };
  }
  if (shown.errorCode) return { state: 'output-error', errorText: shown.text };
  return { state: 'output-available', output: shown.output };
}
