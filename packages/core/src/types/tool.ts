// A tool, its neural and its prompt each name the others, so their public faces stand together.
import type { LazySignal } from '../support/abort';
import type { MaybePromise } from '../support/maybe-async';
import type { SpanLink } from '../support/telemetry';
import type { IntermediateResult } from './intermediate';
import type { JsonSchema, ObjectSchema } from './json-schema';
import type { Content, Message } from './messages';
import type { PromptFamily, ToolPosition } from './positions';
import type { ToolReturn, ToolSuccess } from './tool-return';

/** What may go with one call, besides its `deps`. */
export interface CallOptions {
  /** The run's live state, for the tool's context. */
  intermediate?: IntermediateResult | undefined;
  /** Cancels the call. An abort is answered at once, even if the tool ignores its signal. */
  signal?: AbortSignal | undefined;
  /** A person has approved this very call. */
  approved?: boolean | undefined;
  /**
   * What the approver was shown: `meta.arguments` of the `approval_required` result. It stands in
   * for whatever `prepare` hooks make, and the tool runs with nothing else.
   */
  approvedArguments?: unknown;
  /** Set it to false where nobody can be asked: a call that needs approval is then `denied`. */
  canAskApproval?: boolean | undefined;
  /** For the `audit` event. */
  conversationId?: string | undefined;
  /** For the `audit` event: who approved the call. */
  decidedBy?: string | undefined;
  /** @internal Gets each value of a generator, which waits for it. */
  onProgress?: ((result: ToolReturn) => Promise<void> | void) | undefined;
  /** @internal The door can pause for the result of an external tool. */
  canAwaitResult?: boolean | undefined;
  /** @internal The result of an external tool, from whoever answered it. */
  answer?: unknown;
  /** @internal Told if the result asks for an approval or an answer, and is no tool's own word. */
  onHeld?: (() => void) | undefined;
  /** @internal Sees each result as the tool gives it, and again as each hook passes it on. */
  onStep?: ((result: ToolReturn, isToolsOwn: boolean) => void) | undefined;
  /** @internal Holds a valid call for approval, whatever its guards would say. */
  holdsOnly?: boolean | undefined;
  /** @internal A person has been asked already, so `approval_required` is no new outcome. */
  wasAsked?: boolean | undefined;
  /** @internal */
  parentSpan?: SpanLink | undefined;
  /** @internal In place of `signal`, for a door that stops waiting by its own means. */
  lazySignal?: LazySignal | undefined;
  /** @internal How many neural calls led here. */
  depth?: number | undefined;
}

/** What a program may pass with a call. A `ToolContext` will do. */
export interface CallContext extends CallOptions {
  deps?: unknown;
  neural?: Neural | undefined;
  currentToolCallId?: string | undefined;
  reason?: string | undefined;
}

/** For how many thinks a result stays whole when room is short, or `'always'` to go last. */
export type Retention = number | 'always';

/**
 * A tool that is ready to call, whatever its source. Its methods are for programs, and throw.
 *
 * A failure is a `ToolExecutionError`, except that a result with no text is a `ProtocolError`
 * (`tool_return_schema`). A root that is not an object is passed as it is, with no `input` around
 * it.
 */
export interface LoadedTool<Origin = unknown> {
  readonly name: string;
  readonly description: string;
  readonly version: string | undefined;
  readonly tags: readonly string[];
  readonly namespace: string | undefined;
  readonly idempotent: boolean;
  /** The tool's own setting, if it has one. */
  readonly thinkAugment: boolean | undefined;
  /** A chain offers it only after the model has found it with `search_tools`. */
  readonly deferred: boolean;
  /** The arguments' schema, always of an object, before interceptors add to it. */
  readonly paramsJsonSchema: ObjectSchema;
  /** The result's schema, of any type. An imported tool may show one that is not enforced. */
  readonly returnsJsonSchema: JsonSchema | undefined;
  /** A successful call ends its chain. */
  readonly endsRun: boolean;
  /** It is answered from outside the program, and never run. */
  readonly external: boolean;
  /** What `@Retain` says of its results. */
  readonly retain: Retention | undefined;
  readonly enabled: boolean;
  readonly neural: Neural | undefined;

  call(args?: unknown, context?: CallContext): Promise<ToolSuccess<Origin>>;
  /**
   * Throws a `ProtocolError` if the tool, a validator or an interceptor is asynchronous. `Retry`
   * and `Concurrency` are.
   */
  callSync(args?: unknown, context?: CallContext): ToolSuccess<Origin>;
  /** Yields a result for each value of a generator. Leaving early aborts the tool. */
  stream(args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void>;
  renderPrompt<Family extends PromptFamily>(
    family: Family,
    context: PromptContext,
  ): PlacedPrompt<Family> | null;
  /** A tool has one neural at a time, so this takes it off any other. */
  connectToNeural(neural: Neural): void;
  disconnectFromNeural(neural: Neural): void;

  /** @internal A program's call, with a failure as a result instead of an exception. */
  answer(args: unknown, options: CallContext, isSync?: boolean): MaybePromise<ToolReturn>;
}

/** Links one robot's tools, so that they can call each other and broadcast signals. */
export interface Neural {
  call(name: string, args?: unknown, context?: CallContext): Promise<ToolSuccess>;
  callSync(name: string, args?: unknown, context?: CallContext): ToolSuccess;
  stream(name: string, args?: unknown, context?: CallContext): AsyncGenerator<ToolSuccess, void>;
  /** Hears a signal from every run. A listener that fails is logged and stops no other. */
  on<Payload extends unknown[]>(signal: string, listener: (...payload: Payload) => unknown): this;
  off<Payload extends unknown[]>(signal: string, listener: (...payload: Payload) => unknown): this;
  /** Returns whether anything was listening. */
  emit(signal: string, ...payload: unknown[]): boolean;

  /** @internal The same neural, with calls that inherit from `caller`. */
  boundTo(caller: CallContext): Neural;
}

/** What a prompt is rendered from. Read it, and change nothing. */
export interface PromptContext<Deps = unknown> {
  readonly currentInput: Message;
  readonly conversation: readonly Message[];
  readonly intermediateMsgs: readonly Message[];
  /** The tools offered in this request. */
  readonly tools: readonly LoadedTool[];
  readonly additionalInfo: ReadonlyMap<string, unknown>;
  readonly deps: Deps;
  readonly locale: string | undefined;
}

/** Anything that renders text or content parts for a request. */
export interface Prompt {
  render(context: PromptContext): Content;
}

/** A tool's prompt, with the position that it goes to. */
export interface PlacedPrompt<Family extends PromptFamily = PromptFamily> {
  position: ToolPosition<Family>;
  prompt: Prompt;
}
