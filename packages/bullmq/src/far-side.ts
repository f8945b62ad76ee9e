import {
  type ServedCall,
  type ToolContext,
  type ToolInterceptor,
  type ToolReturn,
} from '../../core/src';
import type { FarSide, ServedTool } from './catalog';
import type { CallData } from './protocol';
import { batched } from './timing';
import { requireJson } from './values';

export type Send = (
  call: CallData,
  how: { isIdempotent: boolean; signal?: AbortSignal | undefined; onHeld?(held: unknown): void },
) => Promise<unknown>;

/** Turns what a caller's tools need of their worker into jobs. */
export function farSideOf(send: Send, pickDeps: ((deps: never) => unknown) | undefined): FarSide {
  const sent = (deps: unknown) =>
    requireJson(pickDeps?.(deps as never), "The deps option's result");

  function call(tool: ServedTool, args: unknown, context: ToolContext, only?: 'hold') {
    const invocation = context.invocation as ServedCall;
    const { approved, approvedArguments, canAskApproval, depth } = invocation.options;
    const data: CallData = {
      ...identityOf(tool, invocation),
      arguments: args,
      reason: context.reason,
      deps: sent(context.deps),
      span: invocation.span && { ...invocation.span, isRemote: true },
      approved,
      approvedArguments,
      canAskApproval,
      depth,
      only,
    };
    if (approvedArguments !== undefined) invocation.takeFinalArguments(approvedArguments);
    return send(data, {
      isIdempotent: tool.idempotent || only !== undefined,
      signal: context.canAbort ? context.signal : undefined,
      onHeld: (held) => invocation.takeFinalArguments(held),
    });
  }

  const ask = (data: CallData, signal?: AbortSignal) =>
    send(data, { isIdempotent: true, signal }) as Promise<ToolReturn>;

  // The rules of all the tools are asked in one tick, and share a job.
  const allowedNames = batched<unknown, Set<string>>(async ([deps]) => {
    const { error, origin } = await ask({ name: 'tools', arguments: {}, deps, only: 'list' });
    if (error) throw new Error(`The worker could not be asked. ${error.message}`);
    return new Set(origin as string[]);
  });

  const accessRule = (tool: ServedTool): ToolInterceptor => ({
    async allowsCaller(given) {
      const deps = sent(given);
      return (await allowedNames(deps, JSON.stringify(deps))).has(tool.name);
    },
    async allowsCall(invocation) {
      const { deps, signal } = invocation.options;
      const data = { ...identityOf(tool, invocation), arguments: invocation.json };
      const { error } = await ask({ ...data, deps: sent(deps), only: 'admit' }, signal);
      // The worker asks again before it runs anything, so an outage can be told as what it is.
      return error?.code !== 'forbidden';
    },
  });

  return {
    call,
    hold: (tool, args, context) => call(tool, args, context, 'hold') as Promise<ToolReturn>,
    accessRule,
  };
}

function identityOf({ name }: ServedTool, { callId, options }: ServedCall) {
  return { name, callId, conversationId: options.conversationId, decidedBy: options.decidedBy };
}
