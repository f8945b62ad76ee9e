import type { PendingCall, RunStream } from '../../../agent/src';
import { requireKnownOptions } from '../../../core/src';
import type { Move } from '../shared/moves';
import { type Protocol, respond, type UiResponseOptions } from '../shared/respond';
import { answerMetadata, type Call } from '../shared/shown';
import { approvalMetadata } from './edit';

interface Chunk {
  type: string;
  [field: string]: unknown;
}

/**
 * Sends a run as the AI SDK's UI message stream, which `useChat` reads. A resume that is refused
 * gets 400 or 409. A client that disconnects aborts the run, once the approved calls under way
 * have ended.
 *
 * - A call is a `tool-NAME` part, and its progress comes as `preliminary` outputs.
 * - A call to approve has the state `approval-requested`. Answer with `addToolApprovalResponse`.
 * - An external call reaches `onToolCall`. Answer with `addToolOutput`, or decline with its state
 *   `output-error`.
 * - The run's `value`, if any, is a `data-value` part.
 */
export async function toUiMessageResponse(
  stream: RunStream,
  options: UiResponseOptions = {},
): Promise<Response> {
  requireKnownOptions('toUiMessageResponse', options, ['onError']);
  return respond(stream, new UiMessageStream(), options);
}

class UiMessageStream implements Protocol {
  readonly headers = { 'x-vercel-ai-ui-message-stream': 'v1' };
  // With no id, the client goes on with the message that paused.
  readonly opening = { type: 'start' };
  readonly closing = 'data: [DONE]\n\n';
  /** The chunks of the step under way. */
  #step: Chunk[] | undefined;

  write(move: Move): Chunk[] {
    const endOfStep = this.#step ? [{ type: 'finish-step' }] : [];
    switch (move.type) {
      case 'step':
        this.#step = [];
        return [...endOfStep, { type: 'start-step' }];
      case 'text_void':
        // The step began in an earlier stream, whose parts could not be sent again.
        if (!this.#step) return [{ type: 'text-end', id: move.id }];
        // A client can forget only a whole step, so the rest of it is sent again.
        this.#step = this.#step.filter(({ id }) => id !== move.id);
        return [{ type: 'reset-step' }, ...this.#step];
      case 'end': {
        if (move.state === 'aborted') return [{ type: 'abort' }];
        const value = move.value === undefined ? [] : [{ type: 'data-value', data: move.value }];
        const finishReason = move.state === 'paused' ? 'tool-calls' : 'stop';
        return [...value, ...endOfStep, { type: 'finish', finishReason }];
      }
      default: {
        const chunks = chunksOf(move);
        this.#step?.push(...chunks);
        return chunks;
      }
    }
  }
}

function chunksOf(move: Move): Chunk[] {
  switch (move.type) {
    case 'text_start': {
      const providerMetadata = { toolwright: { chainName: move.chainName } };
      return [{ type: 'text-start', id: move.id, providerMetadata }];
    }
    case 'text':
      return [{ type: 'text-delta', id: move.id, delta: move.text }];
    case 'text_end':
      return [{ type: 'text-end', id: move.id }];
    case 'call':
      return [inputOf(move.call)];
    case 'progress':
      return [{ ...outputOf(move.id, 'available'), output: move.text, preliminary: true }];
    case 'result': {
      const { text, output, errorCode } = move.shown;
      if (move.wasRefused) return [{ type: 'tool-output-denied', toolCallId: move.id }];
      if (errorCode) return [{ ...outputOf(move.id, 'error'), errorText: text }];
      return [{ ...outputOf(move.id, 'available'), output }];
    }
    case 'held':
      return heldChunks(move.call, move.pending);
    case 'failure':
      return [{ type: 'error', errorText: move.text }];
    default:
      return [];
  }
}

/** The input comes again, now with its defaults: it is what will run. */
function heldChunks(call: Call, pending: PendingCall): Chunk[] {
  if (pending.kind === 'result') {
    return [
      { ...inputOf(call), providerExecuted: false, providerMetadata: answerMetadata(pending) },
    ];
  }
  const { callId: approvalId, reason } = pending;
  return [
    { ...inputOf(call), providerMetadata: approvalMetadata(call.input) },
    { type: 'tool-approval-request', toolCallId: call.id, approvalId, reason },
  ];
}

/** `providerExecuted` tells the client that a call is not for it to answer. */
function inputOf({ id: toolCallId, name: toolName, input }: Call): Chunk {
  return { type: 'tool-input-available', toolCallId, toolName, input, providerExecuted: true };
}

function outputOf(toolCallId: string, kind: 'available' | 'error'): Chunk {
  return { type: `tool-output-${kind}`, toolCallId, providerExecuted: true };
}
