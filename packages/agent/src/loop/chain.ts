import {
  type Logger,
  type Message,
  requireCount,
  type SpanAttributes,
  ToolView,
  warnOfUnknownOptions,
} from '../../../core/src';
import { LLM } from '../request/llm';
import { misplaced, type SavedRun } from '../run/checkpoint';
import type { Outcome } from '../run/result';
import type { PausedChild } from '../run/runnable';
import { Runnable, type RunnableOptions } from '../run/runnable';
import type { Caller, RunScope } from '../run/scope';
import type { RunSpan } from '../run/span';
import { modelAttributes } from './ask';
import { ChainRun, type ChainSetup, requireTools, type SavedChain } from './chain-run';
import { auditUndecided } from './result-message';
import { restoreSuspension } from './suspension';

export interface ChainOptions<Deps> extends RunnableOptions {
  llm: LLM<Deps>;
  /** A registry or a view, or a function that picks one for each run. */
  tools?: ToolView<Deps> | ((deps: Deps) => ToolView<Deps> | Promise<ToolView<Deps>>);
  /** The most model calls in one run. 20 by default. */
  maxThinkTimes?: number;
}

export const CHAIN_OPTIONS = ['name', 'description', 'llm', 'tools', 'maxThinkTimes'];

/** Warnings go to the logger of the chain's registry, if that is known before a run. */
export function loggerOf(options: Pick<ChainOptions<never>, 'tools'> | undefined): Logger {
  return options?.tools instanceof ToolView ? options.tools.registrySettings.logger : console;
}

/** Thinks, does the calls that the model asks for, and thinks again, until there is an answer. */
export class Chain<Deps = unknown> extends Runnable<Deps> {
  /** @internal */
  protected readonly setup: ChainSetup;

  constructor(options: ChainOptions<Deps>) {
    super('chain', options, loggerOf(options));
    // A subclass may have options of its own.
    if (new.target === Chain) {
      warnOfUnknownOptions('Chain', options, CHAIN_OPTIONS, loggerOf(options));
    }
    const { llm, tools, maxThinkTimes = 20 } = options;
    if (!(llm instanceof LLM)) {
      throw new TypeError(`${this.name}: llm must be a ChatLLM or a DeskLLM, made with { model }.`);
    }
    if (tools !== undefined && typeof tools !== 'function' && !(tools instanceof ToolView)) {
      throw new TypeError(
        `${this.name}: tools must be a ToolRegistry, or a function that gives one.`,
      );
    }
    this.setup = {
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
