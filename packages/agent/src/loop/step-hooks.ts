import {
  isRecord,
  type Model,
  preview,
  type ToolChoice,
  type ToolFilter,
  type ToolReturn,
  type Usage,
} from '../../../core/src';
import { isToolChoice } from '../toolset/step-choice';

/** Where a chain's run stands, for `prepareStep` and `stopWhen`. */
export interface ChainStep<Deps = unknown> {
  /** The think that is about to start, or whose calls have just ended. The first is 1. */
  number: number;
  deps: Deps;
  /** What this chain and its sub-chains have used, since before any pause. */
  usage: Usage;
  /** The results of the latest calls. One that ended before a pause has its text, and no `origin`. */
  lastResults: readonly ToolReturn[];
}

/** What `prepareStep` may change, for one think. */
export interface StepPlan {
  /**
   * Offers only these. `final_answer` is always offered. It may name a deferred tool, but never a
   * forbidden one. It hides `search_history` and `read_result` unless it lists them.
   */
  tools?: ToolFilter | undefined;
  /**
   * `'auto'`, `'required'`, `'none'` or `{ name }`. With `output`, `'none'` asks for the final
   * answer.
   */
  toolChoice?: ToolChoice | undefined;
  /** Is asked in place of the LLM's own model. */
  model?: Model | undefined;
}

/**
 * Steers a chain between its thinks. A hook that throws, or gives an unknown field, fails the run.
 */
export interface StepHooks<Deps> {
  /** Is asked before each think, and may choose its tools and its model. */
  prepareStep?:
    ((step: ChainStep<Deps>) => StepPlan | void | Promise<StepPlan | undefined | void>) | undefined;
  /**
   * Is asked after each batch of calls. `true` ends the run as `succeeded`, with no answer. The
   * result has no `value`, and its `output` is whatever text came with the last calls.
   */
  stopWhen?: ((step: ChainStep<Deps>) => boolean | Promise<boolean>) | undefined;
}

function isFilter(tools: unknown): boolean {
  if (Array.isArray(tools)) return tools.every((word) => typeof word === 'string');
  return typeof tools === 'string' || typeof tools === 'function' || isRecord(tools);
}

/** A misspelt field would leave every tool on offer, so it is refused and not warned of. */
export function checkPlan(chainName: string, plan: unknown): StepPlan {
  if (plan === undefined || plan === null) return {};
  const wrong = (what: string) => new TypeError(`The prepareStep of ${chainName} gave ${what}.`);
  const { tools, toolChoice, model, ...others } = Object(plan) as StepPlan;
  if (!isRecord(plan) || Object.keys(others).length > 0) {
    throw wrong(`${preview(isRecord(plan) ? others : plan)}, and not { tools, toolChoice, model }`);
  }
  if (tools !== undefined && !isFilter(tools)) {
    throw wrong(`the tools ${preview(tools)}. Use names, { name, namespace, tag } or a function`);
  }
  if (toolChoice !== undefined && !isToolChoice(toolChoice)) {
    throw wrong(
      `the toolChoice ${preview(toolChoice)}. Use "auto", "required", "none" or { name }`,
    );
  }
  if (model !== undefined && typeof model?.generate !== 'function') {
    throw wrong('a model that has no generate method');
  }
  return { tools, toolChoice, model };
}
