// What a stream and a stored thread both say of a call.
import type { PendingCall } from '../../../agent/src';
import type { Call, Shown } from '../shared/shown';

/** A call that waits for approval, as AG-UI's `Interrupt`. */
export interface AgUiInterrupt {
  id: string;
  reason: string;
  toolCallId: string;
  message?: string;
  responseSchema: Record<string, unknown>;
}

export function interruptOf({ id }: Call, { callId, reason }: PendingCall): AgUiInterrupt {
  const properties = {
    approved: { type: 'boolean' },
    message: { type: 'string' },
    editedArgs: { type: 'object' },
  };
  return {
    id: callId,
    reason: 'tool_call',
    toolCallId: id,
    ...(reason !== undefined && { message: reason }),
    responseSchema: { type: 'object', properties, required: ['approved'] },
  };
}

export function resultOf(toolCallId: string, { text, output, errorCode }: Shown) {
  const content = typeof output === 'string' || errorCode ? text : JSON.stringify(output);
  const toolwright = errorCode ? { ok: false, errorCode } : { ok: true };
  return { role: 'tool' as const, toolCallId, content, metadata: { toolwright } };
}

/** A client finds a call by its id in the whole thread, and a model may use an id again. */
export const threadWideId = (id: string, earlier: ReadonlySet<string>) =>
  earlier.has(id) ? `${id}_${earlier.size}` : id;
