// The `toolwright/agent` entry. Everything here is a promise to users.
export type { Model, ModelReply, ModelRequest, Usage } from '../../core/src';

export { ChatLLM } from './prompt/chat-llm';
export { DeskLLM } from './prompt/desk-llm';

export { Chain, type ChainOptions } from './chains/chain';
export { DCChains } from './chains/dc-chains';
export { ParallelChains } from './chains/parallel-chains';
export { SeqChains } from './chains/seq-chains';
export { type Checkpoint, type Decisions, type PendingCall, ResumeError } from './run/checkpoint';
export type { RunEvent, RunStream } from './run/events';
export type { RunResult, RunState } from './run/result';
export type { Runnable, RunOptions } from './run/runnable';

export { ExpandContextTool } from './tools/expand-context';
export { ReadResultTool } from './tools/read-result';
export { traceExpandLastNChars, traceGetSpanRecords } from './trace/select';
export { traceGetTreeSummary } from './trace/tree';

export { Brain, type BrainOptions } from './brain/brain';
export { DCBrain } from './brain/dc-brain';
export { foldSteps } from './brain/fold-steps';
export { InMemoryMemory } from './brain/in-memory';
export type { ConversationSummary, Memory } from './brain/memory';
