export { callTool, type CallToolContext } from './call-tool';
export { createPromptContext, createToolContext, type PromptContextInit } from './contexts';
export {
  type CaseResult,
  type CaseVerdict,
  type EvaluateOptions,
  evaluateTools,
  type ToolCase,
  type ToolEvaluation,
} from './evaluate-tools';
export { type ToolMatchers, toolMatchers } from './jest';
export { describeMemoryContract, type MemoryContractOptions } from './memory-contract/describe';
export type { PortabilityOptions } from './portability-matcher';
export { type ScriptedModel, scriptedModel, type ScriptedReply } from './scripted-model';
