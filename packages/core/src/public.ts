// The `toolwright` entry. Everything here is a promise to users.
export type { Args } from './declare/args';
export {
  EndsRun,
  External,
  Intercept,
  MergeContext,
  PromptPosition,
  Retain,
  ThinkAugment,
  Tool,
} from './declare/decorators';
export { type DefinedTool, defineTool, type DefineToolOptions } from './declare/define-tool';
export { Describe } from './declare/describe';
export type { ToolOptions } from './declare/options';

export { Allow } from './guards/allow';
export { Concurrency } from './guards/concurrency';
export type { Guard } from './guards/guard';
export { MaxResultChars } from './guards/max-result-chars';
export { RequireApproval } from './guards/require-approval';
export { Retry, type RetryOptions } from './guards/retry';
export { Timeout } from './guards/timeout';

export type { CallContext, CallOptions } from './types/tool';
export { type DepsOption, ToolContext } from './call/context';
export type { FormatError } from './call/target';
export type { Resolve } from './declare/resolve';
export type { RenderedPrompts } from './prompt/tool-prompts';
export type { AuditEvent, RegistryEvents, ToolChange, ToolEvents } from './types/events';
export type { ToolLimits, ToolRegistryOptions } from './registry/settings';
export type { Embed } from './search/embed';
export type {
  Class,
  InterceptorSource,
  Next,
  NextOptions,
  ToolCall,
  ToolInterceptor,
} from './call/interceptor';
export type {
  ToolError,
  ToolErrorCode,
  ToolFailure,
  ToolIssue,
  ToolRepair,
  RepairKind,
  ToolReturn,
  ToolReturnMeta,
  ToolSuccess,
} from './types/tool-return';
export { type ToolReturnInit, toolReturn } from './call/tool-return';

export { checkTools } from './registry/check-tools';
export type {
  CheckToolsOptions,
  FindingCode,
  ToolCheck,
  ToolFinding,
} from './registry/check-tools';
export type { ToolFilter } from './registry/filter';
export { loadTool, type LoadToolOptions, type ToolSource } from './registry/load';
export type { LoadedTool, Retention } from './types/tool';
export { Neural } from './registry/neural';
export { type RegisterOptions, ToolRegistry } from './registry/registry';
export type { ToolCallRequest } from './types/model';
export type { ToolView } from './registry/view';

export type {
  ChatToolPosition,
  DeskToolPosition,
  PromptFamily,
  ToolPosition,
} from './types/positions';
export type { PlacedPrompt, Prompt, PromptContext } from './types/tool';
export { TemplatePrompt, type TemplatePromptOptions } from './prompt/template-prompt';

export {
  type Protocol,
  ProtocolError,
  ToolDefinitionError,
  type ToolDefinitionErrorCode,
  ToolExecutionError,
  UserInterruptError,
} from './types/errors';
export { createIntermediate, type IntermediateResult } from './types/intermediate';
export {
  type AssistantMessage,
  type Content,
  type ContentPart,
  type FilePart,
  type ImagePart,
  type IntermediateTrace,
  type Message,
  type MessageToolCall,
  type SystemMessage,
  type TextPart,
  type ToolMessage,
  type TraceView,
  type UserMessage,
  userMessage,
} from './types/messages';
export type { JsonSchema, ObjectSchema, SubSchema } from './types/json-schema';
export type { LazySignal } from './support/abort';
export type { WireResponses } from './wire/replies';
export type { WireResults } from './wire/results';
export type { ModelFormat, WireSchema, WireTools } from './wire/shapes';
export type { Logger } from './support/logger';
export { parseToolCalls } from './wire/replies';
export { toResultMessages } from './wire/results';
export type { SchemaFormat } from './wire/shapes';
export type { ToolSchema } from './types/model';
