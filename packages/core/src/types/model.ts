import type { Logger } from '../support/logger';
import type { ObjectSchema } from './json-schema';
import type { Message } from './messages';

/** A tool as a `Model` is given it, in no provider's format. */
export interface ToolSchema {
  readonly name: string;
  readonly description: string;
  readonly parameters: ObjectSchema;
}

/** Whether the model may call a tool (`auto`), must, must not, or must call the one named. */
export type ToolChoice = 'auto' | 'required' | 'none' | { name: string };

/** What a model is asked in one think. */
export interface ModelRequest {
  /** Well formed: each call is followed directly by its one result, and call ids are unique. */
  readonly messages: readonly Message[];
  /** The same frozen array for as long as the tools stay the same. */
  readonly tools: readonly ToolSchema[];
  /** Absent unless the step has made a choice. A name is that of one of `tools`. */
  readonly toolChoice?: ToolChoice | undefined;
  readonly signal: AbortSignal;
  /** Given by `DeskLLM`: texts at which the model should stop writing. */
  readonly stop?: readonly string[] | undefined;
  /** Given when someone is watching the run. Call it with each piece of text as it arrives. */
  readonly onText?: ((delta: string) => void) | undefined;
  /** Call it to take back all the text given to `onText`, before the reply starts again. */
  readonly onTextReset?: (() => void) | undefined;
  /** Given when someone is watching the run. Call it as the provider searches the web itself. */
  readonly onSearch?: ((query: string) => void) | undefined;
  /** Call it before you throw, with the tokens that the failed request used, so that they count. */
  readonly onFailedUsage?: ((usage: Partial<Usage>) => void) | undefined;
  /** The chain's logger, for a warning such as that a file was left out. */
  readonly logger?: Logger | undefined;
}

/** Tokens, as the models report them. */
export interface Usage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
  cachedInputTokens?: number;
}

/** A call as a model makes it. */
export interface ToolCallRequest {
  id?: string | undefined;
  name: string;
  /** JSON text, or a parsed value. */
  arguments?: unknown;
}

/** A call in a model's reply. */
export interface ModelToolCall {
  id?: string | undefined;
  name: string;
  /** JSON text, which may be broken, or a parsed value. */
  arguments?: unknown;
}

/** A page that a provider's own web search found, or that its answer cites. */
export interface WebSource {
  url: string;
  title?: string;
}

/** What a model answers to one request. */
export interface ModelReply {
  text?: string | undefined;
  toolCalls?: readonly ModelToolCall[] | undefined;
  /** Calls are run only after `stop`, which is the default. */
  finish?: 'stop' | 'length' | 'refused' | undefined;
  usage?: Partial<Usage> | undefined;
  /** The pages behind the reply, those that it cites first. */
  sources?: readonly WebSource[] | undefined;
  /** Opaque JSON to keep on the assistant message, for this provider to read back. */
  providerData?: unknown;
  /** For traces, from a model that passes requests on to others: which of them answered. */
  provider?: string | undefined;
  modelId?: string | undefined;
}

/**
 * Whether a run rewrites its earlier requests, or only adds to them, which keeps a provider's
 * cache.
 */
export type Layout = 'in-place' | 'append-only';

/** Anything that answers a request: an adapter, a scripted model or one of your own. */
export interface Model {
  generate(request: ModelRequest): Promise<ModelReply>;
  readonly preferredLayout?: Layout;
  /** For traces: the provider, such as `openai`, and the model's name there. */
  readonly provider?: string;
  readonly modelId?: string;
}
