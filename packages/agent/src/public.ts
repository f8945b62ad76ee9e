// The `toolwright/agent` entry. Everything here is a promise to users.
export type {
  Layout,
  Model,
  ModelReply,
  ModelRequest,
  ModelToolCall,
  ToolChoice,
  Usage,
  WebSource,
} from '../../core/src';

export type { PromptValue } from './request/app-prompts';
export { ChatLLM, type ChatPosition } from './request/chat-llm';
export { DeskLLM, type DeskPosition } from './request/desk-llm';
export { fallbackModel, type FallbackOptions } from './request/fallback-model';
export type { LLM, LLMOptions } from './request/llm';

export { Chain, type ChainOptions, type OutputValue } from './loop/chain';
export type { ChainStep, StepHooks, StepPlan } from './loop/step-hooks';
export type { ContainerOptions } from './compose/chain-group';
export { DCChains, type DCChainsOptions } from './compose/dc-chains';
export { ParallelChains } from './compose/parallel-chains';
export { SeqChains, type SeqChainsOptions } from './compose/seq-chains';
export type { Budget } from './run/budget';
export type { Checkpoint } from './run/checkpoint';
export type { Decision, Decisions, PendingCall } from './run/decisions';
export { ResumeError } from './run/resume-error';
export type { RunEvent, RunStream } from './run/events';
export type { RunResult, RunState } from './run/result';
export type { ResumeOptions, Runnable, RunnableOptions, RunOptions } from './run/runnable';
export type { RunInput } from './run/start';

export { ExpandContextTool } from './toolset/expand-context';
export { ReadResultTool } from './toolset/read-result';
export { traceExpandLastNChars, traceGetSpanRecords } from './trace/select';
export { traceGetTreeSummary } from './trace/tree';

export { Brain, type BrainOptions } from './brain/brain';
export type { TurnOptions } from './brain/turn-run';
export { DCBrain, type DCBrainOptions } from './brain/dc-brain';
export { foldSteps } from './brain/fold-steps';
export { InMemoryMemory } from './brain/in-memory';
export type {
  ConversationSummary,
  LockOptions,
  Memory,
  OperationOptions,
  RecallOptions,
  Unlock,
} from './brain/memory';
