import {
  type CallContext,
  canonicalJson,
  cloneJson,
  failure,
  REASON_FIELD,
  type ToolCallRequest,
  type ToolReturn,
  type ToolView,
} from '../../core/src';
import { firstHeld, isResuming } from './graph';

/** The parts of a LangChain run's configuration that say whom it is for. */
export interface RunConfig {
  context?: unknown;
  configurable?: Record<string, unknown>;
}

type Approve = (call: ToolReturn['meta'], config: RunConfig) => boolean | Promise<boolean>;

/** Runs a call. If it is held, asks `approve`, and runs it with the arguments that were shown. */
export async function answer(
  tools: ToolView,
  request: ToolCallRequest,
  given: CallContext,
  config: RunConfig,
  approve: Approve | undefined,
): Promise<ToolReturn> {
  const context = { ...given, canAskApproval: approve !== undefined };
  if (!approve) return tools.dispatch(request, context);

  const wasAsked = isResuming(config);
  let isHeld = false;
  const onHeld = () => (isHeld = true);
  const result = await tools.dispatch(request, { ...context, wasAsked, onHeld });
  if (!isHeld) return result;

  const deny = (why: string) => {
    const message = `${request.name} ${why}, and has not run.`;
    const denial = failure({ code: 'denied', message }, shown);
    tools.auditOutcome(denial, context);
    return denial;
  };
  // A default or a hook may give another value each time. The model's own input stays as it is.
  const isAsWritten = withoutReason(result.meta.arguments) === withoutReason(request.arguments);
  const shown = isAsWritten ? result.meta : await firstHeld(result.meta, config);
  let isApproved: boolean;
  try {
    // Asked outside the call, so that LangGraph's `interrupt`, which throws, reaches the graph.
    isApproved = (await approve(cloneJson(shown), config)) === true;
  } catch (pause) {
    if (wasAsked) tools.auditOutcome({ ...result, meta: shown }, context);
    throw pause;
  }
  if (!isApproved) return deny('was not approved');
  if (shown.callId !== request.id || shown.toolName !== result.meta.toolName) {
    return deny('was answered with the decision on another call');
  }
  const approval = { approved: true, approvedArguments: shown.arguments };
  return tools.dispatch(request, { ...context, ...approval });
}

function withoutReason(args: unknown): string {
  return canonicalJson({ ...Object(args), [REASON_FIELD]: null });
}
