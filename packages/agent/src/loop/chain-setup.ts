import {
  type MaybePromise,
  type Message,
  preview,
  ToolRegistry,
  ToolView,
  type Usage,
} from '../../../core/src';
import type { LLM } from '../request/llm';
import type { SavedRequests } from '../request/request-builder';
import type { SavedRun } from '../run/checkpoint';
import type { SubChains } from '../toolset/sub-chains';
import type { SavedConclusion } from './conclusion';
import type { StepHooks } from './step-hooks';
import type { SavedSuspension } from './suspension';

/** What all the runs of one chain have in common. */
export interface ChainSetup extends StepHooks<never> {
  llm: LLM<never>;
  toolsFor(deps: unknown): MaybePromise<ToolView<never> | undefined>;
  maxThinkTimes: number;
  /** The tool that takes the answer, in a chain with `output`. */
  finalAnswer: ToolView | undefined;
  subChains?: SubChains;
}

export interface SavedChain extends SavedRun {
  /** The journal's view. The journal itself is in the input's trace. */
  live: Message[];
  thinkTimes: number;
  waiting: SavedSuspension[];
  foundTools: string[];
  requests: SavedRequests;
  conclusion?: SavedConclusion | undefined;
  /** What was used so far, if the chain has a hook that reads it. */
  usage?: Usage | undefined;
}

const NO_TOOLS = new ToolRegistry();

export function requireTools(given: unknown): ToolView<never> {
  const tools = given ?? NO_TOOLS;
  if (tools instanceof ToolView) return tools;
  throw new TypeError(`A chain's tools function must give a registry, but gave ${preview(tools)}.`);
}
