// The `toolwright/agent` entry. Everything here is a promise to users.
export type { Model, ModelReply, ModelRequest, Usage } from '../../core/src';

export { ChatLLM } from './request/chat-llm';
export { DeskLLM } from './request/desk-llm';

export { Chain, type ChainOptions } from './loop/chain';
export { DCChains } from './compose/dc-chains';
export { ParallelChains } from './compose/parallel-chains';
export { SeqChains } from './compose/seq-chains';
export { type Checkpoint, type Decisions, type PendingCall, ResumeError } from './run/checkpoint';
export type { RunEvent, RunStream } from './run/events';
export type { RunResult, RunState } from './run/result';
export type { Runnable, RunOptions } from './run/runnable';

export { ExpandContextTool } from './toolset/expand-context';
export { ReadResultTool } from './toolset/read-result';
export { traceExpandLastNChars, traceGetSpanRecords } from './trace/select';
export { traceGetTreeSummary } from './trace/tree';

export { Brain, type BrainOptions } from './brain/brain';
export { DCBrain } from './brain/dc-brain';
export { foldSteps } from './brain/fold-steps';
export { InMemoryMemory } from './brain/in-memory';
export type { ConversationSummary, Memory } from './brain/memory';
