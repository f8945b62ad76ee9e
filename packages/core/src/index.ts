// What the other packages may use: the public entry, and these internals.
export * from './public';

export type { OptionsArgument, ServedCall } from './call/context';
export { REGISTRY_OPTIONS } from './registry/settings';
export type { BoundTool } from './registry/bound-tool';
export { REASON_FIELD } from './call/reason';
export { mendedArguments } from './arguments/read';
export { type AnswerVerdict, checkAnswer } from './call/declared-result';
export * from './call/rehearse';
export { isWrapped } from './arguments/check';
export { snapshot } from './arguments/snapshot';
export { toPredicate, wordsIn } from './registry/filter';
export { renderValue } from './call/render-value';
export { Rewordings, withShownError } from './call/shown';
export { formatted } from './call/thrown';
export { CANCELLED_BEFORE_RUN, failure, noSuchTool, OUTCOME_UNKNOWN } from './call/tool-return';
export { guardKindOf } from './guards/guard';
export { resultLimitOf } from './guards/max-result-chars';
export {
  type Attachment,
  attachmentsOf,
  contentOf,
  emptyTrace,
  filesOf,
  imagesOf,
  isContent,
  newMessageId,
  randomHex,
  requireBase64,
  textOf,
} from './types/messages';
export type {
  Layout,
  Model,
  ModelReply,
  ModelRequest,
  ModelToolCall,
  ToolChoice,
  Usage,
  WebSource,
} from './types/model';
export { constructPromptContext, isPrompt, joinContent } from './prompt/prompt';
export { promptWriters, renderToolPrompts } from './prompt/tool-prompts';
export { type ImportedTool, importTool, isToolSource, loadPerCallClass } from './registry/load';
export type { TypedSource } from './registry/load';
export { optionsOf } from './registry/program-door';
export { unknownTool } from './registry/unknown-tool';
export { ToolView } from './registry/view';
export * from './support/abort';
export * from './support/channel';
export * from './support/concurrency';
export * from './support/lazy';
export * from './support/maybe-async';
export * from './support/objects';
export * from './support/options';
export * from './support/semaphore';
export * from './support/text';
export * from './support/telemetry';
export { type ArgumentLimits, DEFAULT_LIMITS } from './arguments/limits';
export { mendName } from './declare/names';
export { hasTools } from './declare/read-class';
export { type ForeignResult, readForeignResult } from './schema/foreign/foreign-result';
export { ForeignSchema } from './schema/foreign/foreign-schema';
export * from './schema/foreign/long-integers';
export * from './schema/json-schema';
export { allowOverlap } from './schema/loosen';
export * from './wire';
