import {
  cloneJson,
  type DepsOption,
  isContent,
  type Logger,
  type Message,
  preview,
  randomHex,
  requireCount,
  type ToolView,
} from '../../../core/src';
import { type Decisions, openCheckpoint, type PendingCall, ResumeError } from '../run/checkpoint';
import { type Emit, type RunStream, streamRun } from '../run/events';
import { noUsage, type RunResult, toResult } from '../run/result';
import { Runnable } from '../run/runnable';
import { type RunInput, type Start, startRun, toMessage } from '../run/start';
import { withTrace } from '../trace/record';
import { InMemoryMemory } from './in-memory';
import { checkConversationId, type Memory, type Unlock } from './memory';
import { whatIsLost } from './simple-store';
import { Turn } from './turn';
import { TurnQueue } from './turn-queue';

export interface BrainOptions<Deps> {
  chain: Runnable<Deps>;
  /** An `InMemoryMemory` by default. */
  memory?: Memory;
  /** The most characters of earlier turns to recall, traces apart. All of them by default. */
  maxRecallChars?: number;
  logger?: Logger;
}

export interface TurnOptions {
  /** The application must check that the caller may use this id. */
  conversationId: string;
  signal?: AbortSignal | undefined;
  locale?: string | undefined;
}

type AnyTurnOptions = TurnOptions & { deps?: unknown };

/** A chain with a memory: each turn goes on from the last, whatever became of that one. */
export class Brain<Deps = unknown> {
  readonly memory: Memory;
  /** @internal */
  protected sharedTools: ToolView | undefined;
  readonly #chain: Runnable<Deps>;
  readonly #maxRecallChars: number | undefined;
  readonly #logger: Logger;
  /** For a store that has no lock of its own. */
  readonly #turns = new TurnQueue();
  #hasCheckedStore = false;

  constructor(options: BrainOptions<Deps>) {
    const { chain, memory = new InMemoryMemory(), maxRecallChars, logger = console } = options;
    if (!(chain instanceof Runnable)) throw new TypeError('A Brain needs a chain or a container.');
    if (typeof memory.commitMessage !== 'function' || typeof memory.recall !== 'function') {
      throw new TypeError('A memory needs at least commitMessage and recall.');
    }
    this.#chain = chain;
    this.memory = memory;
    this.#maxRecallChars = maxRecallChars && requireCount('maxRecallChars', maxRecallChars);
    this.#logger = logger;
  }

  /** Resolves as a chain does. It rejects if the store fails before anything has run. */
  async run(input: RunInput, options: TurnOptions & DepsOption<Deps>): Promise<RunResult> {
    return (await this.#run(input, options)).result;
  }

  stream(input: RunInput, options: TurnOptions & DepsOption<Deps>): RunStream {
    return streamRun(this.#chain.name, options?.signal, (signal, emit) =>
      this.#run(input, { ...options, signal }, emit),
    );
  }

  /** The calls that the conversation is paused on, if any. */
  async pending(conversationId: string): Promise<PendingCall[]> {
    checkConversationId(conversationId);
    return (await this.memory.loadPause?.(conversationId))?.pending ?? [];
  }

  /** Goes on from the conversation's pause. A second resume of it throws a `ResumeError`. */
  async resume(
    options: TurnOptions & { decisions: Decisions } & DepsOption<Deps>,
  ): Promise<RunResult> {
    const { conversationId, decisions, signal } = checkTurnOptions(options);
    const unlock = await this.#lock(conversationId, signal);
    try {
      const stored = await this.memory.loadPause?.(conversationId);
      if (!stored) throw nothingPending(this.memory, conversationId);
      const checkpoint = openCheckpoint(stored, decisions);
      this.#chain.checkSaved(checkpoint.run);
      const turn = await this.#recall(conversationId, checkpoint.input, true);
      signal?.throwIfAborted();
      const isOurs = await this.memory.claimPause?.(conversationId, checkpoint.id);
      if (!isOurs) throw nothingPending(this.memory, conversationId);

      const outcome = await this.#perform(turn, options, { resuming: { checkpoint, decisions } });
      if (outcome.state !== 'failed' || !turn.isUntouched) return toResult(await turn.end(outcome));
      // Nothing has run, so the pause is still good. If the store refuses it, the outcome has the cause.
      await this.memory.savePause?.(conversationId, stored).catch(() => {});
      return toResult(outcome);
    } finally {
      await this.#unlock(unlock);
    }
  }

  async #run(given: RunInput, options: AnyTurnOptions, emit?: Emit) {
    const { conversationId, signal } = checkTurnOptions(options);
    // A copy, as the run adds to its trace, and the caller may send the same message elsewhere.
    const input = cloneJson(toMessage(given));
    let unlock: Unlock;
    try {
      unlock = await this.#lock(conversationId, signal);
    } catch (error) {
      if (!signal?.aborted) throw error;
      const result: RunResult = { state: 'aborted', input, intermediateMsgs: [], usage: noUsage() };
      return { result, spanId: randomHex(8) };
    }
    try {
      const turn = await this.#recall(conversationId, input, !isContent(given));
      await turn.begin();
      const outcome = await this.#perform(turn, options, { emit });
      return { result: toResult(await turn.end(outcome)), spanId: outcome.spanId };
    } finally {
      await this.#unlock(unlock);
    }
  }

  #perform(turn: Turn, options: AnyTurnOptions, extra: Pick<Start, 'emit' | 'resuming'>) {
    const { conversationId, deps, signal, locale } = options;
    const { input, conversation, saveStep } = turn;
    const given = { conversationId, deps, signal, locale, sharedTools: this.sharedTools };
    return startRun(this.#chain, { input, conversation, saveStep, ...given, ...extra });
  }

  /** An input that may be stored already is looked for in the whole conversation. */
  async #recall(conversationId: string, input: Message, mayBeStored: boolean): Promise<Turn> {
    const maxChars = this.#maxRecallChars;
    const recalled = await this.memory.recall(conversationId, mayBeStored ? {} : { maxChars });
    return new Turn(this.memory, conversationId, recalled.map(withTrace), input, maxChars);
  }

  #lock(conversationId: string, signal: AbortSignal | undefined): Promise<Unlock> {
    const losses = this.#hasCheckedStore ? undefined : whatIsLost(this.memory);
    if (losses) this.#logger.warn(losses);
    this.#hasCheckedStore = true;
    return (
      this.memory.lock?.(conversationId, { signal }) ?? this.#turns.lock(conversationId, signal)
    );
  }

  /** The turn's result stands even if its lock cannot be given back. */
  async #unlock(unlock: Unlock): Promise<void> {
    await unlock().catch((error: unknown) => {
      this.#logger.error('A conversation could not be unlocked.', error);
    });
  }
}

function checkTurnOptions<Options extends TurnOptions>(options: Options): Options {
  checkConversationId(options?.conversationId);
  return options;
}

function nothingPending(memory: Memory, conversationId: string): ResumeError {
  const why = memory.loadPause
    ? 'It may have been resumed already.'
    : "This memory keeps no pauses. Pass the result's checkpoint to the chain's resume.";
  const message = `Nothing in the conversation ${preview(conversationId)} waits for approval. ${why}`;
  return new ResumeError('nothing_pending', message);
}
