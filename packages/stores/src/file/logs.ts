import type { Log } from './log';

/** How many idle conversations' tables of contents are kept. */
const REMEMBERED_LOGS = 256;

/** The files that a store has read: those of running conversations, and the last used. */
export class Logs {
  /** In the order of their last use. */
  readonly #byId = new Map<string, Log>();

  constructor(
    private readonly create: (conversationId: string) => Log,
    private readonly isRunning: (conversationId: string) => boolean,
  ) {}

  of(conversationId: string): Log {
    const log = this.#byId.get(conversationId) ?? this.create(conversationId);
    this.forget(conversationId);
    for (const oldest of this.#byId.keys()) {
      if (this.#byId.size < REMEMBERED_LOGS) break;
      if (!this.isRunning(oldest)) this.forget(oldest);
    }
    this.#byId.set(conversationId, log);
    return log;
  }

  forget(conversationId: string): void {
    this.#byId.delete(conversationId);
  }
}
