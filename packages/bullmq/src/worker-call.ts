import {
  type CallContext,
  type Logger,
  Rewordings,
  type ToolReturn,
  toolReturn,
  type ToolView,
} from '../../core/src';
import { type JobData, versionOf } from './protocol';
import { type PackedResult, packFailure, packResult } from './results';

export interface Answer {
  result: PackedResult;
  isLastValue?: boolean;
}

export interface Served {
  tools: ToolView<never>;
  restoreDeps: ((sent: never) => unknown) | undefined;
  logger: Logger;
}

/** What a worker makes of a job that it has claimed. */
export async function answerJob(
  { tools, restoreDeps, logger }: Served,
  { v, call }: JobData,
  lazySignal: CallContext['lazySignal'],
  onValue: (value: PackedResult) => Promise<void>,
): Promise<Answer> {
  if (v !== versionOf(call ?? {})) {
    return { result: packFailure('unavailable', `This worker cannot read message format ${v}.`) };
  }
  let { deps } = call;
  try {
    if (restoreDeps) deps = await restoreDeps(deps as never);
  } catch (error) {
    // The message may speak of `deps`, which no model is shown.
    logger.error(`The worker's deps function failed for ${call.name}.`, error);
    const message = `${call.name} could not be set up, and has not run.`;
    return { result: packFailure('execution_failed', message) };
  }
  const { name, reason, approved, approvedArguments, canAskApproval, depth } = call;
  const request = { id: call.callId, name, arguments: call.arguments };
  const audited = { deps, reason, conversationId: call.conversationId, decidedBy: call.decidedBy };
  const rewordings = new Rewordings();
  const pack = (result: ToolReturn) => packResult(result, rewordings, logger);

  if (call.only === 'list') {
    const { offered } = await tools.allowedIfRestricted(deps);
    return { result: pack(toolReturn({ origin: offered.map(({ name }) => name) })) };
  }
  if (call.only === 'admit') {
    const named = tools.select((tool) => tool.name === name);
    const view = await named.allowedIfRestricted(deps);
    const isRefused = view.offered.length < named.offered.length;
    // That view refuses the call itself, so this registry's audit hears of it.
    return { result: pack(isRefused ? await view.dispatch(request, audited) : toolReturn({})) };
  }

  let last: ToolReturn | undefined;
  const result = await tools.dispatch(request, {
    ...audited,
    approved,
    approvedArguments,
    canAskApproval,
    depth,
    lazySignal,
    parentSpan: call.span,
    holdsOnly: call.only === 'hold',
    onStep: rewordings.note,
    onProgress: (value) => onValue(pack((last = value))),
  });
  return { result: pack(result), isLastValue: result.meta === last?.meta };
}
