import {
  andThen,
  type CallContext,
  type MessageToolCall,
  type ToolReturn,
} from '../../../core/src';
import type { PendingCall } from '../run/checkpoint';
import type { Toolset } from '../toolset/toolset';
import type { RunningChain } from './running-chain';
import type { CallOutcome } from './suspension';

interface Extras {
  /** What a reviewer was shown, and approved. */
  approval: PendingCall | undefined;
  decidedBy: string | undefined;
  onProgress: CallContext['onProgress'];
}

/** Runs a call of anything but a sub-chain. One that a guard holds for approval is suspended. */
export async function callTool(
  { scope, span, intermediate }: RunningChain,
  tools: Toolset,
  call: MessageToolCall,
  { approval, decidedBy, onProgress }: Extras,
): Promise<CallOutcome> {
  const { deps, conversationId, cancellation } = scope;
  const { signal } = cancellation;
  let isHeld = false;
  const onHeld = () => void (isHeld = true);
  const options: CallContext = {
    intermediate,
    deps,
    signal,
    conversationId,
    parentSpan: span.link,
    onProgress,
    onHeld,
  };
  if (approval) {
    Object.assign(options, { approved: true, approvedArguments: approval.arguments, decidedBy });
  }

  // An interrupt takes effect before anything is awaited, so that the next call does not start.
  const result = await andThen(tools.dispatch(call, options), (ended) => {
    if (ended.error?.code === 'interrupted') cancellation.abort(ended.error.cause);
    return ended;
  });
  if (!isHeld && result.error?.code === 'approval_required') {
    tools.logger.warn(
      `${call.name} returned approval_required itself, which is a failure and asks nobody. ` +
        `To pause for approval, use @RequireApproval(when) or an interceptor.`,
    );
  }
  if (!isHeld) return { result, wasDispatched: true };
  const pending = toPending(call, result);
  return {
    result,
    wasDispatched: true,
    suspension: { kind: 'approval', callId: call.id, pending },
  };
}

function toPending({ id: callId }: MessageToolCall, { meta }: ToolReturn): PendingCall {
  const { toolName, arguments: args, reason } = meta;
  return { callId, toolName, arguments: args, ...(reason && { reason }) };
}
