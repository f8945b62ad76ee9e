import { type Logger, type Message, preview, type ToolView } from '../../../core/src';
import { orAbort } from '../run/abort';
import { openCheckpoint } from '../run/checkpoint';
import { type Decisions, readDecisions } from '../run/decisions';
import type { Emit, RunEvent } from '../run/events';
import { noUsage, type Outcome } from '../run/result';
import { ResumeError } from '../run/resume-error';
import type { Runnable } from '../run/runnable';
import { type Resuming, startRun } from '../run/start';
import { traceOf } from '../trace/record';
import { asShown, withoutAliases } from './aliases';
import { Conversation } from './conversation';
import { withIdleLimit } from './idle-limit';
import type { LockOptions, Memory, Unlock } from './memory';
import { findDamagedPause, findOpenPause, type Pause, spareOn, warnOfDamagedPause } from './pause';
import { Session } from './session';
import { cutShort, Turn } from './turn';

/** What a brain gives each of its turns. */
export interface TurnSetup {
  chain: Runnable<never>;
  memory: Memory;
  maxRecallChars: number | undefined;
  maxStreamIdleMs: number;
  keepRequests: boolean;
  logger: Logger;
  sharedTools: ToolView | undefined;
  lock(conversationId: string, options: LockOptions): Promise<Unlock>;
}

/**
 * What a brain's `run` and `stream` take beside `deps`. A conversation's id is any text that is not
 * empty.
 */
export interface TurnOptions {
  /** The application must check that the caller may use this id. */
  conversationId: string;
  signal?: AbortSignal | undefined;
  locale?: string | undefined;
}

/** One new or resumed turn, from taking the conversation's lock to letting it go. */
export class TurnRun {
  readonly #session: Session;
  readonly #store: Conversation;
  #performing: Promise<Outcome> | undefined;

  constructor(
    private readonly setup: TurnSetup,
    private readonly options: TurnOptions & { deps?: unknown },
    private readonly emit?: Emit,
  ) {
    this.#session = new Session(options.signal);
    this.#store = new Conversation(setup.memory, options.conversationId, this.#session);
  }

  /** An input that may be stored already is looked for in the whole conversation. */
  async start(input: Message, mayBeStored: boolean): Promise<Outcome> {
    const store = this.#store;
    const { maxRecallChars } = this.setup;
    const work = async () => {
      const pause = await store.loadPause();
      const isWhole = mayBeStored || maxRecallChars === undefined;
      const messages = await store.recall(isWhole ? undefined : maxRecallChars);
      const missesPause = pause && !messages.some(({ id }) => id === pause.input?.id);
      const recalled = missesPause
        ? { messages: await store.recall(), isWhole: true }
        : { messages, isWhole };
      const turn = new Turn(store, recalled, input, this.setup);
      const overtaken =
        findOpenPause(this.setup.memory, pause, recalled.messages) ??
        this.#reportDamaged(pause, recalled.messages);
      await turn.begin(pause);
      if (overtaken) await this.#auditDenial(overtaken);
      return this.#perform(turn);
    };
    const outcome = await this.#hold(work).catch((error: unknown) => {
      if (this.#session.signal.aborted) return notStarted(input);
      throw error;
    });
    return this.#withCauseOfStop(outcome);
  }

  #reportDamaged(stored: Pause | undefined, messages: readonly Message[]): Pause | undefined {
    const damaged = findDamagedPause(stored, messages);
    if (damaged) warnOfDamagedPause(this.setup.logger, this.options.conversationId);
    return damaged;
  }

  /** A new turn denies what was pending. It goes on even if that cannot be reported. */
  async #auditDenial({ run }: Pause): Promise<void> {
    const { deps, conversationId } = this.options;
    const { signal } = this.#session;
    await orAbort(this.setup.chain.auditLapse(run, { deps, conversationId }), signal).catch(
      (error: unknown) => {
        if (!signal.aborted) this.setup.logger.error('A denied call could not be audited.', error);
      },
    );
  }

  async resume(decisions: Decisions): Promise<Outcome> {
    return this.#withCauseOfStop(await this.#hold(() => this.#resume(decisions)));
  }

  async #resume(given: Decisions): Promise<Outcome> {
    const store = this.#store;
    const { signal } = this.#session;
    const { chain, memory, logger } = this.setup;
    const stored = await store.loadPause();
    const messages = await store.recall();
    const pause = findOpenPause(memory, stored, messages);
    if (!pause) {
      this.#reportDamaged(stored, messages);
      throw nothingPending(store);
    }
    const opened = openCheckpoint(pause);
    const decisions = readDecisions(given, opened.pending, logger);
    const resuming = withoutAliases({ pause: opened, decisions });
    const { input } = opened;
    const { deps, conversationId } = this.options;
    await chain.checkResume(resuming, { deps, conversationId }, signal);
    signal.throwIfAborted();

    try {
      const isHalfOpen = messages.some((message) => traceOf(message)?.records.some(spareOn));
      if (isHalfOpen) await store.openPause(pause);
      const paused = messages.find(({ id }) => id === input.id);
      await store.noteEdits(paused ?? input, resuming.decisions);
      await store.setSpare(pause, true);
    } catch (error) {
      signal.throwIfAborted();
      return cutShort(notStarted(input), 'failed', error);
    }
    if (!(await store.claim(pause))) {
      await store.setSpare(pause, false);
      throw nothingPending(store);
    }
    if (signal.aborted) {
      await store.openPause(pause);
      throw signal.reason;
    }
    const recalled = { messages, isWhole: true };
    const turn = new Turn(store, recalled, input, this.setup, { pause, decisions });
    return this.#perform(turn, resuming);
  }

  async #perform(turn: Turn, resuming?: Resuming): Promise<Outcome> {
    const { chain, sharedTools, maxStreamIdleMs } = this.setup;
    const { conversationId, deps, locale } = this.options;
    const { input, conversation, steps, log: watcher } = turn;
    const { signal } = this.#session;
    // These wait for the ids under which their calls are shown.
    const approvals: RunEvent[] = [];
    const send = this.emit && withIdleLimit(this.emit, maxStreamIdleMs, this.#session);
    const emit: Emit | undefined =
      send &&
      (async (event) =>
        event.type === 'approval_required'
          ? void approvals.push(event)
          : send(asShown(event, resuming?.checkpoint)));

    const recallOlder = this.#olderThan(conversation[0] ?? input);
    const given = { conversationId, deps, signal, locale, sharedTools, emit, watcher, resuming };
    this.#performing = startRun(chain, {
      input,
      conversation,
      recallOlder,
      saveStep: steps?.save,
      unlessReopened: turn.unlessReopened,
      ...given,
    });
    const outcome = await turn.end(await this.#performing);
    if (turn.pause) for (const event of approvals) await send?.(asShown(event, turn.pause));
    return outcome;
  }

  #hold(work: () => Promise<Outcome>): Promise<Outcome> {
    const lock = async (options: LockOptions): Promise<Unlock> => {
      const unlock = await this.setup.lock(this.options.conversationId, options);
      // The turn's result stands even if its lock cannot be given back.
      return () =>
        unlock().catch((error: unknown) => {
          this.setup.logger.error('A conversation could not be unlocked.', error);
        });
    };
    return this.#session.hold(lock, work, async () => {
      if (!this.#performing) throw this.#session.signal.reason;
      return cutShort(await this.#performing, 'aborted');
    });
  }

  /** What `maxRecallChars` left out is read once, and only if the model looks back. */
  #olderThan(first: Message): (() => Promise<Message[]>) | undefined {
    if (this.setup.maxRecallChars === undefined) return undefined;
    let older: Message[] | undefined;
    const read = async () => {
      const messages = await this.#store.recall();
      return messages.slice(
        0,
        Math.max(
          messages.findIndex(({ id }) => id === first.id),
          0,
        ),
      );
    };
    return async () => (older ??= await read());
  }

  #withCauseOfStop(outcome: Outcome): Outcome {
    return outcome.state === 'aborted' ? { ...outcome, ...this.#session.stop } : outcome;
  }
}

function notStarted(input: Message): Outcome {
  return { state: 'aborted', input, intermediateMsgs: [], usage: noUsage() };
}

function nothingPending({ memory, id }: Conversation): ResumeError {
  const why = memory.loadPause
    ? 'It may have been resumed already.'
    : "This memory keeps no pauses. Pass the result's checkpoint to the chain's resume.";
  const message = `Nothing in the conversation ${preview(id)} waits for approval or an answer. ${why}`;
  return new ResumeError('nothing_pending', message);
}
