import {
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
import {
  type Checkpoint,
  type Decisions,
  misplaced,
  openCheckpoint,
  type SavedRun,
} from './checkpoint';
import { type Emit, type RunStream, streamRun } from './events';
import { type Outcome, type RunResult, toResult } from './result';
import type { Caller, RunScope } from './scope';
import type { RunSpan } from './span';
import { type RunInput, startRun, toMessage } from './start';
import { usageAttributes } from './usage-attributes';

export interface RunOptions {
  /** Earlier turns, oldest first. */
  conversation?: readonly Message[] | undefined;
  signal?: AbortSignal | undefined;
  /** For prompts, such as `zh-CN`. */
  locale?: string | undefined;
}

export interface ResumeOptions {
  decisions: Decisions;
  signal?: AbortSignal | undefined;
}

export interface RunnableOptions {
  name: string;
  /** What a planner reads to decide whether to hand it a task. */
  description?: string;
}

export type PausedChild = [chain: Runnable<never>, saved: SavedRun];

type AnyRunOptions = RunOptions & { deps?: unknown };

const RUN_OPTIONS = ['conversation', 'deps', 'signal', 'locale'];
const KNOWN_OPTIONS = {
  run: RUN_OPTIONS,
  stream: RUN_OPTIONS,
  resume: ['decisions', 'deps', 'signal'],
};

/** A chain or a container of chains. It keeps no run state, so any number of runs can share it. */
export abstract class Runnable<Deps = unknown> {
  declare protected readonly needs?: (deps: Deps) => void;
  readonly name: string;
  readonly description: string | undefined;
  /** @internal Names the shape of its saved state. */
  readonly kind: string;
  readonly #logger: Logger;

  /** @internal */
  constructor(kind: string, options: RunnableOptions, logger: Logger = console) {
    if (typeof options?.name !== 'string' || options.name === '') {
      throw new TypeError(`${new.target.name} needs a name, but got ${preview(options?.name)}.`);
    }
    this.kind = kind;
    this.#logger = logger;
    this.name = options.name;
    this.description = options.description;
  }

  /** Resolves however the run ends. It rejects only for a mistake in its arguments. */
  run(input: RunInput, ...options: OptionsArgument<RunOptions, Deps>): Promise<RunResult>;
  async run(input: RunInput, options: AnyRunOptions = {}): Promise<RunResult> {
    this.#checkOptions('run', options);
    return (await this.#start(input, options)).result;
  }

  stream(input: RunInput, ...options: OptionsArgument<RunOptions, Deps>): RunStream;
  stream(input: RunInput, options: AnyRunOptions = {}): RunStream {
    this.#checkOptions('stream', options);
    return streamRun(this.name, options.signal, (signal, emit) =>
      this.#start(input, { ...options, signal }, emit),
    );
  }

  /** Goes on from a pause. Nothing that had finished runs again. */
  resume(checkpoint: Checkpoint, options: ResumeOptions & DepsOption<Deps>): Promise<RunResult>;
  async resume(given: Checkpoint, options: ResumeOptions & { deps?: unknown }): Promise<RunResult> {
    const { decisions, deps, signal } = Object(options) as typeof options;
    this.#checkOptions('resume', options);
    const checkpoint = openCheckpoint(given, decisions, this.#logger);
    this.checkSaved(checkpoint.run);
    const { input, conversation } = checkpoint;
    const resuming = { checkpoint, decisions };
    return toResult(await startRun(this, { input, conversation, deps, signal, resuming }));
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
    const span: RunSpan = {
      name,
      id: saved?.spanId ?? (traced?.isRecording ? traced.link.spanId : randomHex(8)),
      parentId: parent?.id ?? null,
      callerId: parent?.hasRecords ? parent.id : parent?.callerId,
      hasRecords: this.kind === 'chain',
      link: traced?.link,
    };
    const perform = () => this.perform(input, scope, span, saved);
    const outcome = await (traced ? traced.around(perform) : perform());

    traced?.set({ ...usageAttributes(outcome.usage), 'toolwright.run.state': outcome.state });
    traced?.end(outcome.state === 'aborted' ? 'aborted' : outcome.error?.name);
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

  async #start(given: RunInput, options: AnyRunOptions, emit?: Emit) {
    const { conversation = [], deps, signal, locale } = options;
    const input = toMessage(given);
    const outcome = await startRun(this, { input, conversation, deps, signal, locale, emit });
    return { result: toResult(outcome), spanId: outcome.spanId };
  }
}
