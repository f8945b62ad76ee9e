import {
  type Args,
  type BoundTool,
  type CallContext,
  getOwn,
  type Logger,
  type Message,
  preview,
  requireCount,
  type SpanAttributes,
  ToolView,
  warnOfUnknownOptions,
} from '../../../core/src';
import { LLM } from '../request/llm';
import { misplaced, type SavedRun } from '../run/checkpoint';
import { checkWithTool, needsTool } from '../run/decisions';
import type { Outcome } from '../run/result';
import {
  type PausedChild,
  Runnable,
  RUNNABLE_OPTIONS,
  type RunnableOptions,
} from '../run/runnable';
import type { Caller, RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import type { Resuming } from '../run/start';
import { checkNoFinalAnswer, finalAnswerFor } from '../toolset/final-answer';
import { modelAttributes } from './ask';
import { ChainRun } from './chain-run';
import { type ChainSetup, requireTools, type SavedChain } from './chain-setup';
import { Intermediate } from './intermediate';
import { auditUndecided } from './result-message';
import type { StepHooks } from './step-hooks';
import { restoreSuspension } from './suspension';

/** The type of a chain's `value`, for its `output`. */
export type OutputValue<Output> = unknown extends Output ? unknown : Args<Output>;

/**
 * How a `Chain` is made. An unknown option of a chain, a container, an LLM or a run is ignored,
 * with a warning that names the nearest one. The options of your own subclasses are not checked.
 */
export interface ChainOptions<Deps, Output = unknown> extends RunnableOptions, StepHooks<Deps> {
  /** A `ChatLLM` or a `DeskLLM`. */
  llm: LLM<Deps>;
  /**
   * A registry or a view, or a function that picks one for each run. A `ToolRegistry<Deps>` makes
   * `deps` required on this chain, and on any container or brain above it.
   */
  tools?: ToolView<Deps> | ((deps: Deps) => ToolView<Deps> | Promise<ToolView<Deps>>);
  /** The most model calls in one run. 20 by default. */
  maxThinkTimes?: number;
  /**
   * The schema of the answer, of any kind that `params` takes. The result's `value` then fits it.
   * The model answers through a tool named `final_answer`, so no other tool may have that name. A
   * text reply that is valid JSON for the schema counts too. Any other reply is corrected, in a
   * user message that stays in the trace, and the model must then call a tool. The answer is also
   * asked for again if a call beside it failed, was edited or was answered from outside.
   */
  output?: Output;
}

export const CHAIN_OPTIONS = [
  ...RUNNABLE_OPTIONS,
  'llm',
  'tools',
  'maxThinkTimes',
  'output',
  'prepareStep',
  'stopWhen',
];

/** Warnings go to the logger of the chain's registry, if that is known before a run. */
export function loggerOf(options: Pick<ChainOptions<never>, 'tools'> | undefined): Logger {
  return options?.tools instanceof ToolView ? options.tools.registrySettings.logger : console;
}

/**
 * Thinks, does the calls that the model asks for, and thinks again, until there is an answer.
 *
 * Every request is well formed: each call is followed directly by its one result. An id that a
 * model omits or reuses is replaced as it arrives, so an id names one call in the whole
 * conversation.
 *
 * A tool may edit `ctx.intermediate.context`, and the next request shows the change. An exchange
 * that it removes from `intermediateMsgs` leaves the prompt and the result, but is still recorded
 * in the trace. A message that it rewrites there is recorded as rewritten.
 *
 * The runtime's own tools, such as sub-chains, `search_tools` and those that a `DCBrain` adds,
 * follow the `formatError`, `limits`, `logger`, `repair` and `recordContent` of the chain's
 * registry. They are outside its interceptors, `thinkAugment` and events.
 */
export class Chain<Deps = unknown, const Output = unknown> extends Runnable<
  Deps,
  OutputValue<Output>
> {
  /** @internal */
  protected readonly setup: ChainSetup;

  constructor(options: ChainOptions<Deps, Output>) {
    super('chain', options, loggerOf(options));
    // A subclass may have options of its own.
    if (new.target === Chain) {
      warnOfUnknownOptions('Chain', options, CHAIN_OPTIONS, loggerOf(options));
    }
    const { llm, tools, maxThinkTimes = 20, output, prepareStep, stopWhen } = options;
    if (!(llm instanceof LLM)) {
      throw new TypeError(`${this.name}: llm must be a ChatLLM or a DeskLLM, made with { model }.`);
    }
    if (tools !== undefined && typeof tools !== 'function' && !(tools instanceof ToolView)) {
      throw new TypeError(
        `${this.name}: tools must be a ToolRegistry, or a function that gives one.`,
      );
    }
    for (const [name, hook] of Object.entries({ prepareStep, stopWhen })) {
      if (hook === undefined || typeof hook === 'function') continue;
      throw new TypeError(`${this.name}: ${name} must be a function, but is ${preview(hook)}.`);
    }
    const finalAnswer =
      output === undefined ? undefined : finalAnswerFor(this.name, output as object);
    if (finalAnswer && tools instanceof ToolView) checkNoFinalAnswer(this.name, tools);
    this.setup = {
      finalAnswer,
      prepareStep,
      stopWhen,
      llm,
      toolsFor: (deps) => (typeof tools === 'function' ? tools(deps as Deps) : tools),
      maxThinkTimes: requireCount('maxThinkTimes', maxThinkTimes),
    };
  }

  /** @internal */
  protected pausedChildren(saved: SavedRun): PausedChild[] {
    return (saved as SavedChain).waiting.flatMap(({ subChain }): PausedChild[] => {
      if (subChain === undefined) return [];
      const chain = this.setup.subChains?.chains.find(({ name }) => name === subChain.name);
      if (chain) return [[chain, subChain]];
      throw misplaced(subChain, `no sub-chain of "${this.name}" has that name`);
    });
  }

  /** @internal */
  override async checkDecisions(saved: SavedRun, resuming: Resuming, options: CallContext) {
    await super.checkDecisions(saved, resuming, options);
    const { waiting, live, thinkTimes } = saved as SavedChain;
    const { input: currentInput, conversation, additionalInfo } = resuming.checkpoint;
    let tools: ToolView<never> | undefined;
    for (const suspension of waiting.map(restoreSuspension)) {
      const decision = getOwn(resuming.decisions, suspension.callId);
      if (suspension.kind !== 'decision' || !decision || !needsTool(decision)) continue;
      tools ??= await requireTools(await this.setup.toolsFor(options.deps)).allowed(
        options.deps as never,
      );
      const { pending } = suspension;
      const tool = tools.get(pending.toolName) as BoundTool | undefined;
      const context = { currentInput, conversation, intermediateMsgs: [...live] };
      await checkWithTool(decision, pending, tool?.enabled ? tool : undefined, {
        ...options,
        intermediate: new Intermediate(context, new Map(additionalInfo), thinkTimes),
        currentToolCallId: pending.callId,
        reason: pending.reason,
      });
    }
  }

  /** @internal */
  override async auditLapse(saved: SavedRun, caller: Caller): Promise<void> {
    await super.auditLapse(saved, caller);
    const suspensions = (saved as SavedChain).waiting.map(restoreSuspension);
    auditUndecided(requireTools(await this.setup.toolsFor(caller.deps)), suspensions, caller);
  }

  /** @internal */
  override modelAttributes(): SpanAttributes {
    return modelAttributes(this.setup.llm.model);
  }

  /** @internal */
  protected perform(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    saved: SavedRun | undefined,
  ): Promise<Outcome> {
    return new ChainRun(this.setup, input, scope, span, saved as SavedChain | undefined).perform();
  }
}
