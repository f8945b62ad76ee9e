import { stat, unlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import {
  type Checkpoint,
  type ConversationSummary,
  type LockOptions,
  type Memory,
  noSuchUserMessage,
  type OperationOptions,
  type RecallOptions,
  recentTurns,
  traceOf,
  type Unlock,
} from '../../../agent/src';
import {
  type IntermediateTrace,
  type Message,
  preview,
  requireCount,
  warnOfUnknownOptions,
} from '../../../core/src';
import { codeOf, lockLost } from '../shared/errors';
import { checkLeaseMs, hold, type LeaseOptions } from '../shared/lease';
import { type Peek, recalled } from '../shared/steps';
import { Turns } from '../shared/turns';
import type { Contents } from './contents';
import { syncDirectory, unlessMissing } from './disk';
import { type Entry, entryLines } from './entries';
import { FileLease } from './file-lease';
import { fileNameOf } from './format';
import { listFiles, summarize } from './list';
import { Log } from './log';
import { Logs } from './logs';

/** How a `FileMemory` is made. */
export interface FileMemoryOptions extends LeaseOptions {
  /** It is created by the first write. */
  directory: string;
  /** Wait for the disk at each write, so that it outlasts a power cut too. On by default. */
  fsync?: boolean;
}

/**
 * Keeps each conversation as a JSON Lines file, which the processes of one machine can share.
 *
 * Only its owner can read a file, which is named by the start of the id and a hash. The first line
 * holds the format's version and the id. Each later line has a `type`, and all but a part have
 * their time as `at`.
 *
 * | `type` | Holds | Effect |
 * | --- | --- | --- |
 * | `message` | `message` | Adds it, or replaces the one of that id |
 * | `step` | `messageId`, `record` | Saves a call or a result of a run in progress |
 * | `trace` | `messageId`, `trace` | Replaces that message's trace and its steps |
 * | `pause` | `checkpoint` | Opens a pause |
 * | `claim` | `checkpointId` | Closes it |
 * | `part` | `key`, `value` | Holds a part for later lines |
 *
 * A trace, step or pause of more than 4,096 characters is `packed`: it is cut into parts that are
 * named by their hash, and each part is stored once. In a packed value, `"~~<key>"` stands for a
 * part. A file of version 1 becomes version 2 when it gets its first part.
 *
 * - Text comes back exactly, NUL and lone surrogates included. Reading never changes or creates
 *   anything.
 * - A file is read through once, and after that only what was added or is asked for. That holds for
 *   the running conversations and the 256 last used.
 * - A last line that a crash cut short is passed over, and the next write replaces it. A BOM, CRLF
 *   and blank lines are accepted.
 * - Locks are folders beside the file, ending in `-lock`. Runs take turns in order of arrival
 *   within a store, and in no set order between processes.
 */
export class FileMemory implements Required<Memory> {
  /** As an absolute path. */
  readonly directory: string;
  readonly #leaseMs: number;
  readonly #fsync: boolean;
  readonly #turns: Turns<FileLease>;
  readonly #logs: Logs = new Logs(
    (id) => new Log(this.#pathOf(id), id, this.#fsync),
    (id) => this.#turns.held(id) !== undefined,
  );

  constructor(options: FileMemoryOptions) {
    if (typeof options?.directory !== 'string' || options.directory === '') {
      throw new TypeError(`FileMemory needs { directory }, but got ${preview(options)}.`);
    }
    if (new.target === FileMemory)
      warnOfUnknownOptions('FileMemory', options, ['directory', 'fsync', 'leaseMs']);
    this.directory = resolve(options.directory);
    this.#leaseMs = checkLeaseMs(options);
    this.#fsync = options.fsync ?? true;
    this.#turns = new Turns(
      this.#leaseMs,
      (conversationId) => this.#lease(conversationId, 'run'),
      (conversationId, signal) => this.#recover(conversationId, signal),
    );
  }

  async commitMessage(
    conversationId: string,
    message: Message,
    options?: OperationOptions,
  ): Promise<void> {
    await this.#append(conversationId, { type: 'message', message }, options);
  }

  async recall(conversationId: string, options: RecallOptions = {}): Promise<Message[]> {
    const { stored, isRunning } = await this.peek(conversationId, options);
    return stored.map((one) => recalled(one, isRunning));
  }

  /** @internal What `recall` is made from, a live run's steps included. */
  peek(conversationId: string, { maxChars }: RecallOptions = {}): Promise<Peek> {
    return this.#turns.inOrder(conversationId, async () => {
      const run = this.#lease(conversationId, 'run');
      // Asked before and after, since a run may end or begin while the file is read.
      const wasRunning = await run.isTaken();
      const stored = await this.#logs
        .of(conversationId)
        .read((file) =>
          file.messages(recentTurns(file.contents.messages, maxChars, ({ chars }) => chars)),
        );
      if (stored) return { stored, isRunning: wasRunning || (await run.isTaken()) };
      requireCount('maxChars', maxChars ?? Infinity, 0);
      return { stored: [], isRunning: false };
    });
  }

  updateMessageTrace(
    conversationId: string,
    messageId: string,
    trace: IntermediateTrace,
    options?: OperationOptions,
  ): Promise<void> {
    return this.#appendToMessage(conversationId, { type: 'trace', messageId, trace }, options);
  }

  saveStep(
    conversationId: string,
    messageId: string,
    record: Message,
    options?: OperationOptions,
  ): Promise<void> {
    return this.#appendToMessage(conversationId, { type: 'step', messageId, record }, options);
  }

  lock(conversationId: string, options?: LockOptions): Promise<Unlock> {
    return this.#turns.lock(conversationId, options);
  }

  async savePause(
    conversationId: string,
    checkpoint: Checkpoint,
    options?: OperationOptions,
  ): Promise<void> {
    await this.#append(conversationId, { type: 'pause', checkpoint }, options);
  }

  loadPause(conversationId: string): Promise<Checkpoint | undefined> {
    return this.#turns.inOrder(conversationId, () =>
      this.#logs.of(conversationId).read((file) => file.pause()),
    );
  }

  claimPause(
    conversationId: string,
    checkpointId: string,
    options?: OperationOptions,
  ): Promise<boolean> {
    const isOpen = ({ pause }: Contents) => pause !== undefined && pause.id === checkpointId;
    return this.#append(conversationId, { type: 'claim', checkpointId }, options, isOpen);
  }

  listConversations(): Promise<ConversationSummary[]> {
    return listFiles(this.directory);
  }

  deleteConversation(conversationId: string): Promise<boolean> {
    return this.#turns.inOrder(conversationId, async () => {
      const path = this.#pathOf(conversationId);
      if (!(await unlessMissing(stat(path)))) return false;
      return this.#withWriteLock(conversationId, async (writing) => {
        // A damaged file may go, but not one that a newer release wrote.
        await summarize(path).catch((error: unknown) => {
          if (codeOf(error) !== 'damaged') throw error;
        });
        await this.#checkStillHeld(conversationId, writing);
        this.#logs.forget(conversationId);
        const wasThere = await unlessMissing(unlink(path).then(() => true));
        if (this.#fsync) await syncDirectory(this.directory);
        return wasThere ?? false;
      });
    });
  }

  async #recover(conversationId: string, signal?: AbortSignal): Promise<void> {
    const left = await this.#turns.inOrder(conversationId, () =>
      // The write lock waits out a last step from the run that has just been replaced.
      this.#withWriteLock(conversationId, () =>
        this.#logs.of(conversationId).read((file) => file.messages(file.contents.withSteps)),
      ),
    );
    for (const stored of left ?? []) {
      const trace = traceOf(recalled(stored, false));
      if (trace)
        await this.updateMessageTrace(conversationId, stored.message.id, trace, { signal });
    }
  }

  async #appendToMessage(
    id: string,
    entry: Entry & { messageId: string },
    options?: OperationOptions,
  ): Promise<void> {
    const hasOwner = (contents: Contents) => contents.hasUserMessage(entry.messageId);
    if (!(await this.#append(id, entry, options, hasOwner)))
      throw noSuchUserMessage(id, entry.messageId);
  }

  async #append(
    id: string,
    entry: Entry,
    options?: OperationOptions,
    isWanted = (_: Contents) => true,
  ): Promise<boolean> {
    const lines = entryLines(entry);
    return this.#turns.inOrder(id, () =>
      this.#withWriteLock(id, (writing) =>
        this.#logs.of(id).append(lines, async (contents) => {
          await this.#checkStillHeld(id, writing);
          options?.signal?.throwIfAborted();
          return isWanted(contents);
        }),
      ),
    );
  }

  /** It renews the leases, so that nobody takes one in the moment after the answer. */
  async #checkStillHeld(id: string, writing: FileLease): Promise<void> {
    for (const lease of [this.#turns.held(id), writing]) {
      if (lease && !(await lease.renew())) throw lockLost(id);
    }
  }

  async #withWriteLock<T>(id: string, work: (lease: FileLease) => Promise<T>): Promise<T> {
    const lease = this.#lease(id, 'write');
    const release = await hold(lease, this.#leaseMs);
    return work(lease).finally(release);
  }

  /** A run holds the one lock from its start to its end, and any writer the other for a moment. */
  #lease(conversationId: string, kind: 'run' | 'write'): FileLease {
    return new FileLease(`${this.#pathOf(conversationId)}.${kind}-lock`, this.#leaseMs);
  }

  #pathOf(conversationId: string): string {
    return join(this.directory, fileNameOf(conversationId));
  }
}
