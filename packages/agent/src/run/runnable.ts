import {
  type CallContext,
  type DepsOption,
  isTracing,
  type Logger,
  type Message,
  type OptionsArgument,
  preview,
  randomHex,
  type SpanAttributes,
  startSpan,
  warnOfUnknownOptions,
} from '../../../core/src';
import { orAbort } from './abort';
import { Account, type Budget, checkBudget } from './budget';
import { type Checkpoint, misplaced, openCheckpoint, type SavedRun } from './checkpoint';
import { type Decisions, needsTool, readDecisions } from './decisions';
import { errorType } from './error-type';
import { type Emit, type RunStream, streamRun } from './events';
import { type Outcome, type RunResult, toResult } from './result';
import type { Caller, RunScope } from './scope';
import type { RunSpan } from './span';
import { type Resuming, type RunInput, startRun, toMessage } from './start';
import { usageAttributes } from './usage-attributes';

/** What `run` and `stream` take beside `deps`. */
export interface RunOptions {
  /** Earlier turns, oldest first. */
  conversation?: readonly Message[] | undefined;
  signal?: AbortSignal | undefined;
  /** For prompts, such as `zh-CN`. */
  locale?: string | undefined;
}

/** What `resume` and `resumeStream` take beside `deps`, which are never stored. */
export interface ResumeOptions {
  decisions: Decisions;
  signal?: AbortSignal | undefined;
}

/** What every chain and container takes. */
export interface RunnableOptions {
  /** Shows in traces and events. A paused run resumes only on chains of the same names. */
  name: string;
  /** What a planner reads to decide whether to hand it a task. */
  description?: string;
  /** When it is spent, nothing further starts, and the run fails with `budget_exceeded`. */
  budget?: Budget | undefined;
}

export const RUNNABLE_OPTIONS = ['name', 'description', 'budget'];

export type PausedChild = [chain: Runnable<never>, saved: SavedRun];

type AnyRunOptions = RunOptions & { deps?: unknown };
type AnyResumeOptions = ResumeOptions & { deps?: unknown };

const RUN_OPTIONS = ['conversation', 'deps', 'signal', 'locale'];
const RESUME_OPTIONS = ['decisions', 'deps', 'signal'];
const KNOWN_OPTIONS = {
  run: RUN_OPTIONS,
  stream: RUN_OPTIONS,
  resume: RESUME_OPTIONS,
  resumeStream: RESUME_OPTIONS,
};

/** A chain or a container of chains. It keeps no run state, so any number of runs can share it. */
export abstract class Runnable<Deps = unknown, Value = unknown> {
  declare protected readonly needs?: (deps: Deps) => void;
  readonly name: string;
  readonly description: string | undefined;
  /** @internal Names the shape of its saved state. */
  readonly kind: string;
  readonly #logger: Logger;
  readonly #budget: Budget | undefined;

  /** @internal */
  constructor(kind: string, options: RunnableOptions, logger: Logger = console) {
    if (typeof options?.name !== 'string' || options.name === '') {
      throw new TypeError(`${new.target.name} needs a name, but got ${preview(options?.name)}.`);
    }
    this.kind = kind;
    this.#logger = logger;
    this.name = options.name;
    this.description = options.description;
    if (options.budget !== undefined) this.#budget = checkBudget(this.name, options.budget);
  }

  /** Resolves however the run ends. It rejects only for a mistake in its arguments. */
  run(input: RunInput, ...options: OptionsArgument<RunOptions, Deps>): Promise<RunResult<Value>>;
  async run(input: RunInput, options: AnyRunOptions = {}): Promise<RunResult<Value>> {
    this.#checkOptions('run', options);
    return toResult(await this.#start(input, options));
  }

  /** The same run, as events. */
  stream(input: RunInput, ...options: OptionsArgument<RunOptions, Deps>): RunStream<Value>;
  stream(input: RunInput, options: AnyRunOptions = {}): RunStream<Value> {
    this.#checkOptions('stream', options);
    return streamRun(this.name, options.signal, (signal, emit) =>
      this.#start(input, { ...options, signal }, emit),
    );
  }

  /** Goes on from a pause. Nothing that had finished runs again. */
  resume(
    checkpoint: Checkpoint,
    options: ResumeOptions & DepsOption<Deps>,
  ): Promise<RunResult<Value>>;
  async resume(checkpoint: Checkpoint, options: AnyResumeOptions): Promise<RunResult<Value>> {
    this.#checkOptions('resume', options);
    return toResult(await this.#resume(checkpoint, options));
  }

  /** The same as `resume`, as events. What `resume` would throw, the first read throws. */
  resumeStream(checkpoint: Checkpoint, options: ResumeOptions & DepsOption<Deps>): RunStream<Value>;
  resumeStream(checkpoint: Checkpoint, options: AnyResumeOptions): RunStream<Value> {
    this.#checkOptions('resumeStream', options);
    return streamRun(this.name, options?.signal, (signal, emit) =>
      this.#resume(checkpoint, { ...options, signal }, emit),
    );
  }

  /** @internal Throws unless the pause is of these chains, and its edits and answers fit their tools. */
  async checkResume(resuming: Resuming, caller: Caller, signal?: AbortSignal): Promise<void> {
    const { run } = resuming.checkpoint;
    this.checkSaved(run);
    if (!Object.values(resuming.decisions).some(needsTool)) return;
    const checking = this.checkDecisions(run, resuming, { ...caller, signal });
    await (signal ? orAbort(checking, signal) : checking);
  }

  /** @internal */
  async checkDecisions(saved: SavedRun, resuming: Resuming, options: CallContext): Promise<void> {
    for (const [child, its] of this.pausedChildren(saved)) {
      await child.checkDecisions(its, resuming, options);
    }
  }

  /** @internal Throws unless the state was saved by a run of this same arrangement of chains. */
  checkSaved(saved: SavedRun | undefined): void {
    if (saved?.kind !== this.kind || saved.name !== this.name) {
      throw misplaced(saved, `${this.kind} "${this.name}" stands in its place`);
    }
    for (const [child, its] of this.pausedChildren(saved)) child.checkSaved(its);
  }

  /** @internal Audits the calls of a pause that will never be resumed, as denied. */
  async auditLapse(saved: SavedRun, caller: Caller): Promise<void> {
    for (const [child, its] of this.pausedChildren(saved)) await child.auditLapse(its, caller);
  }

  /** @internal Each child that was paused, with its saved state. It throws if one is missing. */
  protected abstract pausedChildren(saved: SavedRun): PausedChild[];

  /** @internal Runs as part of a run, under `parent`. */
  async execute(
    input: Message,
    scope: RunScope,
    parent: RunSpan | undefined,
    saved?: SavedRun,
  ): Promise<Outcome & { spanId: string }> {
    const { name } = this;
    const traced = isTracing()
      ? startSpan('invoke_agent', name, this.#spanAttributes(scope), parent?.link)
      : undefined;
    const own = this.#budget && new Account(name, this.#budget, parent?.account, saved?.spent);
    const span: RunSpan = {
      name,
      id: saved?.spanId ?? (traced?.isRecording ? traced.link.spanId : randomHex(8)),
      parentId: parent?.id ?? null,
      callerId: parent?.hasRecords ? parent.id : parent?.callerId,
      callId: parent?.callId,
      formatError: parent?.formatError,
      hasRecords: this.kind === 'chain',
      link: traced?.link,
      account: own ?? parent?.account,
    };
    const perform = () => this.perform(input, scope, span, saved);
    const outcome = await (traced ? traced.around(perform) : perform());
    if (own && outcome.saved) outcome.saved.spent = own.spent;

    scope.watcher?.ended(span, outcome, scope.cancellation.signal);
    traced?.set({ ...usageAttributes(outcome.usage), 'toolwright.run.state': outcome.state });
    traced?.end(
      outcome.state === 'aborted' ? 'aborted' : outcome.error && errorType(outcome.error),
    );
    return { ...outcome, spanId: span.id };
  }

  /** @internal The provider and model that work here, for traces. */
  modelAttributes(): SpanAttributes {
    return {};
  }

  /** @internal Never rejects: a failure is an outcome. */
  protected abstract perform(
    input: Message,
    scope: RunScope,
    span: RunSpan,
    saved: SavedRun | undefined,
  ): Promise<Outcome>;

  #checkOptions(method: keyof typeof KNOWN_OPTIONS, options: unknown): void {
    // A subclass that overrides the method may have options of its own.
    if (this[method] !== Runnable.prototype[method]) return;
    warnOfUnknownOptions(`${this.name}.${method}`, options, KNOWN_OPTIONS[method], this.#logger);
  }

  #spanAttributes({ conversationId }: RunScope): SpanAttributes {
    return {
      ...this.modelAttributes(),
      'gen_ai.agent.name': this.name,
      'gen_ai.conversation.id': conversationId,
    };
  }

  #start(given: RunInput, options: AnyRunOptions, emit?: Emit): Promise<Outcome> {
    const { conversation = [], deps, signal, locale } = options;
    return startRun(this, { input: toMessage(given), conversation, deps, signal, locale, emit });
  }

  async #resume(given: Checkpoint, options: AnyResumeOptions, emit?: Emit): Promise<Outcome> {
    const { decisions, deps, signal } = Object(options) as AnyResumeOptions;
    const checkpoint = openCheckpoint(given);
    const { input, conversation, pending } = checkpoint;
    const resuming = { checkpoint, decisions: readDecisions(decisions, pending, this.#logger) };
    await this.checkResume(resuming, { deps, conversationId: undefined }, signal);
    return startRun(this, { input, conversation, deps, signal, resuming, emit });
  }
}
