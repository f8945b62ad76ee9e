import type { LazySignal } from '../support/abort';
import type { SpanLink } from '../support/telemetry';
import type { IntermediateResult } from '../types/intermediate';
import type { CallContext, LoadedTool, Neural } from '../types/tool';

/** `deps` is required exactly when its type does not allow `undefined`. */
export type DepsOption<Deps> = undefined extends Deps ? { deps?: Deps } : { deps: Deps };

/** A trailing options argument that may be left out unless it has to carry `deps`. */
export type OptionsArgument<Options, Deps> = undefined extends Deps
  ? [options?: Options & DepsOption<Deps>]
  : [options: Options & DepsOption<Deps>];

/** What a context knows of the call that it serves. */
export interface ServedCall {
  readonly tool: LoadedTool;
  readonly callId: string | undefined;
  readonly reason: string | undefined;
  readonly options: CallContext;
  /** The call's own span if it has one, for the calls that it makes. */
  readonly span: SpanLink | undefined;
  /** The arguments, as far as they have been read. */
  readonly json: unknown;
  /** Takes the arguments as another process has finished them, for the result and the audit. */
  takeFinalArguments(json: unknown): void;
}

/**
 * What a tool marked with `@MergeContext()` knows of the call that it serves.
 *
 * Nothing that a model sends can change it, apart from `reason`.
 */
export class ToolContext<Deps = unknown> {
  /** The running chain's live state. Undefined outside a chain. */
  declare readonly intermediate: IntermediateResult | undefined;
  /** The id of this call, if it has one. */
  declare readonly currentToolCallId: string | undefined;
  /** The model's `toolcall_reason`. */
  declare readonly reason: string | undefined;
  /** The caller's own value for this call. It is never stored, logged or shown to a model. */
  declare readonly deps: Deps;
  readonly #given: CallContext;
  readonly #invocation: ServedCall | undefined;
  #signal: AbortSignal | LazySignal | undefined;

  /** @internal */
  constructor(given: CallContext, invocation?: ServedCall) {
    this.intermediate = given.intermediate;
    this.currentToolCallId = invocation ? invocation.callId : given.currentToolCallId;
    this.reason = invocation ? invocation.reason : given.reason;
    this.deps = given.deps as Deps;
    this.#given = given;
    this.#invocation = invocation;
    this.#signal = given.signal ?? given.lazySignal;
  }

  /** Aborts when the call is cancelled or times out. */
  get signal(): AbortSignal {
    const source = this.#signal ?? new AbortController().signal;
    return (this.#signal = 'create' in source ? source.create() : source);
  }

  /** False if nothing could cancel this call, so that there is no need to make its signal. */
  get canAbort(): boolean {
    return this.#signal !== undefined;
  }

  /** Reaches other tools. Calls made through it inherit `deps`, `intermediate` and the signal. */
  get neural(): Neural | undefined {
    return (this.#given.neural ?? this.#invocation?.tool.neural)?.boundTo(this);
  }

  /** @internal The call under way. A context that a test built has none. */
  get invocation(): ServedCall | undefined {
    return this.#invocation;
  }

  /** @internal Like `signal.aborted`, without making a signal. */
  get isAborted(): boolean {
    return this.#signal?.aborted === true;
  }

  /** @internal A copy with the call's current reason, and with what an interceptor changed. */
  derive(signal = this.#signal, changes?: object): ToolContext<Deps> {
    const copy = Object.assign(new ToolContext<Deps>(this.#given, this.#invocation), this, changes);
    copy.#signal = signal;
    return Object.assign(copy, { reason: this.#invocation?.reason });
  }

  /** @internal Whether this is a whole context of that call, and no copy or imitation of one. */
  static serves(context: object, invocation: ServedCall): boolean {
    return #invocation in context && context.#invocation === invocation;
  }
}
