import {
  defineTool,
  type IntermediateResult,
  mendName,
  optionsOf,
  type SpanLink,
  type ToolContext,
  type ToolInterceptor,
  ToolRegistry,
  toolReturn,
  type ToolView,
  UserInterruptError,
} from '../../../core/src';
import type { Outcome } from '../run/result';
import type { Runnable } from '../run/runnable';
import { wordedFailures } from '../run/stored-cause';
import { HELD } from '../trace/pending';

/** A planner's sub-chains, and the tools that stand for them. */
export interface SubChains {
  chains: readonly Runnable<never>[];
  tools: ToolView;
}

type Delegate = (chain: Runnable<never>, task: string, link?: SpanLink) => Promise<Outcome>;

/** How each running planner, known by its `intermediate`, runs the sub-chain whose turn it is. */
export const delegates = new WeakMap<IntermediateResult, Delegate>();

const TASK = {
  type: 'object',
  properties: {
    task: {
      type: 'string',
      minLength: 1,
      description: 'What to do. It can see the work of earlier sub-chains, so do not copy that.',
    },
  },
  required: ['task'],
} as const;

export function toSubChains(chains: readonly Runnable<never>[]): SubChains {
  const tools = chains.map((chain) =>
    defineTool({
      name: mendName(chain.name),
      description: chain.description ?? `Hands a task to ${chain.name}.`,
      params: TASK,
      mergeContext: true,
      interceptors: [namingFailures(chain.name)],
      async run({ task }, context: ToolContext) {
        const delegate = delegates.get(context.intermediate as IntermediateResult) as Delegate;
        return answerOf(chain.name, await delegate(chain, task, optionsOf(context).parentSpan));
      },
    }),
  );
  return { chains, tools: new ToolRegistry().register(tools) };
}

function answerOf(name: string, { state, output, truncated, error }: Outcome) {
  if (state === 'succeeded') return truncated ? `${output}\n[This answer was cut off.]` : output;
  if (state === 'failed') {
    if (error && wordedFailures.has(error)) {
      const { message } = error;
      return toolReturn({ error: { code: 'execution_failed', message }, resultForLlm: message });
    }
    // Thrown, so that it passes through `formatError`. Only a tool can interrupt a run.
    throw error instanceof UserInterruptError ? new Error(error.message, { cause: error }) : error;
  }
  const message =
    state === 'paused'
      ? `${name} is paused until a person decides on a call.`
      : `${name} was interrupted. Its outcome is unknown, but its finished calls are in the trace.`;
  return toolReturn({ error: { code: state === 'paused' ? HELD : 'aborted', message } });
}

/** Says which sub-chain failed, unless `formatError` has worded the failure. */
function namingFailures(name: string): ToolInterceptor {
  return {
    async intercept(_, next) {
      const result = await next();
      if (result.ok || result.error.code !== 'execution_failed') return result;
      const isPlain = result.resultForLlm === `Error: ${result.error.message}`;
      const error = { ...result.error, message: `${name} failed: ${result.error.message}` };
      return toolReturn({ error, resultForLlm: isPlain ? undefined : result.resultForLlm });
    },
  };
}
