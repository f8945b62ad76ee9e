import {
  andThen,
  type CallContext,
  type MessageToolCall,
  type ToolReturn,
} from '../../../core/src';
import type { Decision, PendingCall } from '../run/decisions';
import type { Toolset } from '../toolset/toolset';
import type { RunningChain } from './running-chain';
import type { CallOutcome } from './suspension';

interface Extras {
  /** The yes that lets a held call go on, with the arguments that it is for. */
  approval: Decision | undefined;
  onProgress: CallContext['onProgress'];
}

/** Runs a call of anything but a sub-chain. One that waits for a decision is suspended. */
export async function callTool(
  { scope, span, intermediate }: RunningChain,
  tools: Toolset,
  call: MessageToolCall,
  { approval, onProgress }: Extras,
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
    canAwaitResult: true,
  };
  if (approval) {
    const { arguments: approvedArguments, result: answer, by: decidedBy } = approval;
    Object.assign(options, { approved: true, approvedArguments, answer, decidedBy });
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
  if (!isHeld) return { result, isAudited: true };
  const pending = toPending(call, result);
  return {
    result,
    isAudited: true,
    suspension: { kind: 'decision', callId: call.id, pending },
  };
}

function toPending({ id: callId }: MessageToolCall, { meta, error }: ToolReturn): PendingCall {
  const { toolName, arguments: args, reason } = meta;
  const pending = { callId, toolName, arguments: args, ...(reason && { reason }) };
  return error?.code === 'result_required' ? { ...pending, kind: 'result' } : pending;
}
