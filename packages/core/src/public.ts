// The `toolwright` entry. Everything here is a promise to users.
export type { Args } from './declare/args';
export {
  Describe,
  Intercept,
  MergeContext,
  PromptPosition,
  ThinkAugment,
  Tool,
} from './declare/decorators';
export { type DefinedTool, defineTool } from './declare/define-tool';
export type { ToolOptions } from './declare/options';

export { Concurrency } from './guards/concurrency';
export type { Guard } from './guards/guard';
export { MaxResultChars } from './guards/max-result-chars';
export { RequireApproval } from './guards/require-approval';
export { Retry, type RetryOptions } from './guards/retry';
export { Timeout } from './guards/timeout';

export { type CallContext, type CallOptions, ToolContext } from './call/context';
export type { ToolEvents, ToolLimits, ToolRegistryOptions } from './call/host';
export type { Next, ToolCall, ToolInterceptor } from './call/interceptor';
export {
  type ToolError,
  type ToolErrorCode,
  type ToolFailure,
  type ToolIssue,
  type ToolRepair,
  type ToolReturn,
  toolReturn,
  type ToolSuccess,
} from './call/tool-return';

export type { ToolFilter } from './registry/filter';
export { loadTool, type ToolSource } from './registry/load';
export type { LoadedTool } from './registry/loaded-tool';
export { Neural } from './registry/neural';
export { type RegisterOptions, ToolRegistry } from './registry/registry';
export type { ToolCallRequest } from './registry/unknown-tool';
export type { ToolView } from './registry/view';

export type { ChatToolPosition, DeskToolPosition, PromptFamily } from './prompt/positions';
export type { Prompt, PromptContext } from './prompt/prompt';
export { TemplatePrompt } from './prompt/template-prompt';

export {
  ProtocolError,
  ToolDefinitionError,
  type ToolDefinitionErrorCode,
  ToolExecutionError,
  UserInterruptError,
} from './errors';
export { createIntermediate, type IntermediateResult } from './intermediate';
export {
  type AssistantMessage,
  type Content,
  type ContentPart,
  type ImagePart,
  type IntermediateTrace,
  type Message,
  type SystemMessage,
  type TextPart,
  type ToolMessage,
  type TraceView,
  type UserMessage,
  userMessage,
} from './messages';
export type { JsonSchema, ObjectSchema } from './schema/json-schema';
export type { Logger } from './support/logger';
export {
  checkTools,
  type CheckToolsOptions,
  parseToolCalls,
  type SchemaFormat,
  type ToolCheck,
  type ToolFinding,
  type ToolSchema,
  toResultMessages,
} from './wire/public';
