export { callTool } from './call-tool';
export { createPromptContext, createToolContext } from './contexts';
export { type ToolMatchers, toolMatchers } from './jest';
export { describeMemoryContract, type MemoryContractOptions } from './memory-contract/describe';
export { type ScriptedModel, scriptedModel, type ScriptedReply } from './scripted-model';
