export { callTool, type CallToolContext } from './call-tool';
export { createPromptContext, createToolContext, type PromptContextInit } from './contexts';
export {
  type CaseResult,
  type CaseVerdict,
  type EvaluateOptions,
  evaluateTools,
  EvaluationError,
  type ToolCase,
  type ToolEvaluation,
} from './evaluate-tools';
export {
  ExerciseError,
  type ExerciseOptions,
  type ExerciseReport,
  exerciseTool,
} from './exercise/exercise-tool';
export { fakeNeural } from './fake-neural';
export { type ToolMatchers, toolMatchers } from './jest';
export { describeMemoryContract, type MemoryContractOptions } from './memory-contract/describe';
export type { PortabilityOptions } from './portability-matcher';
export { recordedModel, type RecordedModelOptions } from './recording/recorded-model';
export { type ScriptedModel, scriptedModel, type ScriptedReply } from './scripted-model';
