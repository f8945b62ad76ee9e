import {
  type Content,
  defineTool,
  type Message,
  mendName,
  shortHash,
  type SpanLink,
  type ToolContext,
  ToolRegistry,
  type ToolReturn,
  toolReturn,
  userMessage,
} from '../../../core/src';
import type { SavedRun } from '../run/checkpoint';
import { addUsage, type Outcome } from '../run/result';
import { Runnable } from '../run/runnable';
import { HELD } from '../trace/pending';
import { traceOf } from '../trace/record';
import type { BatchHost } from '../loop/batch';

/** A planner's sub-chains, and the tools that stand for them. */
export interface SubChains {
  chains: readonly Runnable<never>[];
  tools: ToolRegistry<Delegation>;
}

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

export function checkChains<Deps>(owner: string, chains: readonly Runnable<Deps>[]) {
  if (
    Array.isArray(chains) &&
    chains.length > 0 &&
    chains.every((one) => one instanceof Runnable)
  ) {
    return [...chains] as Runnable<Deps>[];
  }
  throw new TypeError(`${owner}: chains must be a list of one or more chains or containers.`);
}

export function toSubChains(chains: readonly Runnable<never>[]): SubChains {
  const tools = chains.map((chain) =>
    defineTool({
      name: mendName(chain.name),
      description: chain.description ?? `Hands a task to ${chain.name}.`,
      params: TASK,
      mergeContext: true,
      run: ({ task }, context: ToolContext<Delegation>) =>
        context.deps.run(chain, task, context.invocation?.span),
    }),
  );
  return { chains, tools: new ToolRegistry<Delegation>().register(tools) };
}

/** A user message that holds the same trace object as `parent`. `key` keeps its id over a pause. */
export function childInput(parent: Message, content: Content, key: string): Message {
  const input = userMessage(content);
  input.id = `msg_${key}`;
  input.intermediateTrace = traceOf(parent) ?? input.intermediateTrace;
  if (parent.additionalKwargs) input.additionalKwargs = { ...parent.additionalKwargs };
  return input;
}

/** One call from a planner to a sub-chain. */
export class Delegation {
  outcome: Outcome | undefined;

  constructor(
    private readonly planner: BatchHost,
    private readonly callId: string,
    private readonly saved: SavedRun | undefined,
  ) {}

  async run(chain: Runnable<never>, task: string, link: SpanLink | undefined): Promise<ToolReturn> {
    const { input, scope, span, usage } = this.planner;
    const given = childInput(input, task, `${span.id}_${shortHash(this.callId)}`);
    const outcome = await chain.execute(given, scope, { ...span, link }, this.saved);
    this.outcome = outcome;
    addUsage(usage, outcome.usage);

    const { state, output, error: cause } = outcome;
    if (state === 'succeeded') {
      return toolReturn({
        origin: outcome.truncated ? `${output}\n[This answer was cut off.]` : output,
      });
    }
    const { code, message } = {
      failed: { code: 'execution_failed', message: `${chain.name} failed: ${cause?.message}` },
      aborted: {
        code: 'aborted',
        message: `${chain.name} was interrupted. Its outcome is unknown, but its finished calls are in the trace.`,
      },
      paused: { code: HELD, message: `${chain.name} is paused until a person approves a call.` },
    }[state];
    return toolReturn({ error: { code, message, cause } });
  }
}
