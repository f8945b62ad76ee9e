import type { IntermediateResult } from '../intermediate';
import type { Neural } from '../registry/neural';
import type { SpanLink } from '../telemetry';
import type { Invocation } from './invocation';
import type { ToolReturn } from './tool-return';

/** `deps` is required exactly when its type does not allow `undefined`. */
export type DepsOption<Deps> = undefined extends Deps ? { deps?: Deps } : { deps: Deps };

/** A trailing options argument that may be left out unless it has to carry `deps`. */
export type OptionsArgument<Options, Deps> = undefined extends Deps
  ? [options?: Options & DepsOption<Deps>]
  : [options: Options & DepsOption<Deps>];

export interface CallOptions {
  intermediate?: IntermediateResult | undefined;
  signal?: AbortSignal | undefined;
  /** A person has approved this very call. */
  approved?: boolean | undefined;
  /** Set it to false where nobody can be asked: a call that needs approval is then `denied`. */
  canAskApproval?: boolean | undefined;
  /** @internal What the approver was shown. It stands in for whatever `prepare` hooks make. */
  approvedArguments?: unknown;
  /** @internal Gets each value of a generator, which waits for it. */
  onProgress?: ((result: ToolReturn) => Promise<void> | void) | undefined;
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

/** Stands for a signal, which costs more than the rest of a call, until it is read. */
export interface LazySignal {
  readonly aborted: boolean;
  create(): AbortSignal;
}

/** What a tool marked with `@MergeContext()` knows of the call that it serves. */
export class ToolContext<Deps = unknown> {
  /** The running chain's live state. Undefined outside a chain. */
  declare readonly intermediate: IntermediateResult | undefined;
  declare readonly currentToolCallId: string | undefined;
  /** The model's `toolcall_reason`. */
  declare readonly reason: string | undefined;
  /** The caller's own value for this call. It is never stored, logged or shown to a model. */
  declare readonly deps: Deps;
  readonly #given: CallContext;
  readonly #invocation: Invocation | undefined;
  #signal: AbortSignal | LazySignal | undefined;

  /** @internal */
  constructor(given: CallContext, invocation?: Invocation) {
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

  /** Reaches other tools. Calls made through it inherit `deps`, `intermediate` and the signal. */
  get neural(): Neural | undefined {
    return (this.#given.neural ?? this.#invocation?.tool.neural)?.boundTo(this);
  }

  /** @internal The call under way. A context that a test built has none. */
  get invocation(): Invocation | undefined {
    return this.#invocation;
  }

  /** @internal Like `signal.aborted`, without making a signal. */
  get isAborted(): boolean {
    return this.#signal?.aborted === true;
  }

  /** @internal A copy with the call's current reason, and perhaps a signal made on demand. */
  derive(signal = this.#signal): ToolContext<Deps> {
    const copy = new ToolContext<Deps>(this.#given, this.#invocation);
    copy.#signal = signal;
    return copy;
  }
}
