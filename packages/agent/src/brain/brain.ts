import {
  cloneJson,
  type DepsOption,
  isContent,
  type Logger,
  requireCount,
  type ToolView,
  warnOfUnknownOptions,
} from '../../../core/src';
import type { Decisions, PendingCall } from '../run/decisions';
import { type Emit, type RunStream, streamRun } from '../run/events';
import { type Outcome, type RunResult, toResult } from '../run/result';
import { Runnable } from '../run/runnable';
import { type RunInput, toMessage } from '../run/start';
import { InMemoryMemory } from './in-memory';
import { checkConversationId, type LockOptions, type Memory, type Unlock } from './memory';
import { pendingIn } from './pause';
import { whatIsLost } from './simple-store';
import { TurnQueue } from './turn-queue';
import { type TurnOptions, TurnRun, type TurnSetup } from './turn-run';

/** How a `Brain` is made. */
export interface BrainOptions<Deps, Value = unknown> {
  /** A chain or a container. */
  chain: Runnable<Deps, Value>;
  /** An `InMemoryMemory` by default. */
  memory?: Memory;
  /**
   * The most characters of earlier turns to recall, traces apart. All of them by default. The
   * newest whole turns that fit are kept, and always the last. A pause, `pending`, a resume, or an
   * input that is a message still reads the whole conversation to find its place.
   */
  maxRecallChars?: number;
  /**
   * How long a stream that nobody reads keeps its conversation. Five minutes by default. The run is
   * then aborted and keeps its finished work, and a reader that comes back gets `done`. Waiting for
   * a slow model or tool does not count.
   */
  maxStreamIdleMs?: number;
  /** Store the text of every request, prompts included, for the inspector. By default, only an outline. */
  keepRequests?: boolean;
  /** Gets warnings about the store and about unknown options. `console` by default. */
  logger?: Logger;
}

/** All but `chain`. */
export const BRAIN_OPTIONS = [
  'memory',
  'maxRecallChars',
  'maxStreamIdleMs',
  'keepRequests',
  'logger',
];
const TURN_OPTIONS = ['conversationId', 'deps', 'signal', 'locale'];

/**
 * A chain with a memory: each turn goes on from the last, whatever became of that one.
 *
 * A turn's trace is stored with an `outcome`: its state, the chain in which it ended, its usage
 * over all its resumes, and an outline of each request. After a crash that is rebuilt from the
 * saved steps. No model is shown it.
 *
 * An abort ends a turn even when the store does not answer. The caller waits for half a second of
 * silence, and the turn gives up its writes and its lock after two. The built-in stores refuse a
 * write that reaches them after that. A disk that hangs in the middle of a write holds up that
 * conversation's next turn until it answers.
 *
 * A pause changes by one write at a time. The trace of the paused run opens it. A claim alone does
 * not close it, so `pending` shows the calls again if the process dies then. The start of an
 * approved call, a denial or a new user message closes it. A resume that fails or is aborted before
 * any of those leaves it open, unless the store goes down just as a call's start is saved.
 */
export class Brain<Deps = unknown, Value = unknown> {
  readonly memory: Memory;
  /** @internal */
  protected sharedTools: ToolView | undefined;
  readonly #setup: Omit<TurnSetup, 'memory' | 'sharedTools'>;
  /** For a store that has no lock of its own. */
  readonly #turns = new TurnQueue();
  #hasCheckedStore = false;

  constructor(options: BrainOptions<Deps, Value>) {
    const { chain, memory = new InMemoryMemory(), logger = console } = options;
    const { maxRecallChars, maxStreamIdleMs = 300_000 } = options;
    // A subclass may have options of its own.
    if (new.target === Brain) {
      warnOfUnknownOptions('Brain', options, ['chain', ...BRAIN_OPTIONS], logger);
    }
    if (!(chain instanceof Runnable)) throw new TypeError('A Brain needs a chain or a container.');
    if (typeof memory.commitMessage !== 'function' || typeof memory.recall !== 'function') {
      throw new TypeError('A memory needs at least commitMessage and recall.');
    }
    this.memory = memory;
    this.#setup = {
      chain,
      maxRecallChars: maxRecallChars && requireCount('maxRecallChars', maxRecallChars),
      maxStreamIdleMs: requireCount('maxStreamIdleMs', maxStreamIdleMs),
      keepRequests: options.keepRequests === true,
      logger,
      lock: (conversationId, lockOptions) => this.#lock(conversationId, lockOptions),
    };
  }

  /** Resolves as a chain does. It rejects if the store fails before anything has run. */
  async run(input: RunInput, options: TurnOptions & DepsOption<Deps>): Promise<RunResult<Value>> {
    this.#warnOfUnknown('run', options);
    return toResult(await this.#start(input, options));
  }

  /** The same turn, as events. */
  stream(input: RunInput, options: TurnOptions & DepsOption<Deps>): RunStream<Value> {
    this.#warnOfUnknown('stream', options);
    return streamRun(this.#setup.chain.name, options?.signal, async (signal, emit) =>
      this.#start(input, { ...options, signal }, emit),
    );
  }

  /** The calls that the conversation is paused on, if any. */
  async pending(conversationId: string): Promise<PendingCall[]> {
    checkConversationId(conversationId);
    return pendingIn(this.memory, conversationId, { logger: this.#setup.logger });
  }

  /** Goes on from the conversation's pause. A second resume of it throws a `ResumeError`. */
  async resume(
    options: TurnOptions & { decisions: Decisions } & DepsOption<Deps>,
  ): Promise<RunResult<Value>> {
    this.#warnOfUnknown('resume', options, 'decisions');
    return toResult(await this.#turn(options).resume(options.decisions));
  }

  /** The same as `resume`, as events. What `resume` would throw, the first read throws. */
  resumeStream(
    options: TurnOptions & { decisions: Decisions } & DepsOption<Deps>,
  ): RunStream<Value> {
    this.#warnOfUnknown('resumeStream', options, 'decisions');
    return streamRun(this.#setup.chain.name, options?.signal, async (signal, emit) =>
      this.#turn({ ...options, signal }, emit).resume(options.decisions),
    );
  }

  #start(given: RunInput, options: TurnOptions, emit?: Emit): Promise<Outcome> {
    checkConversationId(options?.conversationId);
    // A copy, as the run adds to its trace, and the caller may send the same message elsewhere.
    const input = cloneJson(toMessage(given));
    return this.#turn(options, emit).start(input, !isContent(given));
  }

  #turn(options: TurnOptions, emit?: Emit): TurnRun {
    checkConversationId(options?.conversationId);
    const { memory, sharedTools } = this;
    return new TurnRun({ ...this.#setup, memory, sharedTools }, options, emit);
  }

  #lock(conversationId: string, options: LockOptions): Promise<Unlock> {
    const losses = this.#hasCheckedStore ? undefined : whatIsLost(this.memory);
    if (losses) this.#setup.logger.warn(losses);
    this.#hasCheckedStore = true;
    return (
      this.memory.lock?.(conversationId, options) ??
      this.#turns.lock(conversationId, options.signal)
    );
  }

  #warnOfUnknown(method: string, options: unknown, ...more: string[]): void {
    const known = [...TURN_OPTIONS, ...more];
    warnOfUnknownOptions(`brain.${method}`, options, known, this.#setup.logger);
  }
}
