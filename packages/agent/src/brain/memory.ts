import { type IntermediateTrace, type Message, preview } from '../../../core/src';
import type { Checkpoint } from '../run/checkpoint';

/** The last argument of each method that a brain calls on its store. */
export interface OperationOptions {
  /** Aborts when the turn that asked is over. A write that has not begun by then must not be made. */
  signal?: AbortSignal | undefined;
}

/** What a store's `lock` is given. */
export interface LockOptions {
  /** Aborts when the caller stops waiting. */
  signal?: AbortSignal | undefined;
  /** To call before the lock can pass to another run while this one lives. It stops the run. */
  onLost?: ((cause: Error) => void) | undefined;
}

/** What a store's `recall` is given. */
export interface RecallOptions extends OperationOptions {
  /** Keep the newest whole turns whose text fits, and always the last one. Traces do not count. */
  maxChars?: number | undefined;
}

/** One entry of `listConversations`. */
export interface ConversationSummary {
  id: string;
  /** The time of its last write, in milliseconds since 1970. */
  updatedAt: number;
}

/**
 * Where a brain keeps conversations. A store copies what it is given and what it gives back.
 *
 * Only `commitMessage` and `recall` are required. A brain warns once of what the missing methods
 * cost.
 *
 * | Without | The loss |
 * | --- | --- |
 * | `updateMessageTrace` | Later turns see no tool work. |
 * | `saveStep` | A crash loses the run's work. |
 * | `lock` | Runs take turns within one brain only. |
 * | `savePause`, `loadPause`, `claimPause` | A brain cannot resume. |
 *
 * A pause outlasts a crash around its saving or its claim only on a store that has all of those.
 *
 * Keep a trace whole: one that is cut down to `records` and `view` loses its outcome. Steps that
 * are there when no run holds the conversation belong to a dead run. `foldSteps` gives the trace to
 * return from `recall`, and to store when the lock is next taken.
 */
export interface Memory {
  /** Adds a message, or replaces the one of the same id in its place. */
  commitMessage(
    conversationId: string,
    message: Message,
    options?: OperationOptions,
  ): Promise<void>;
  /** Oldest first. Steps that a dead run left are folded in, with `foldSteps`. */
  recall(conversationId: string, options?: RecallOptions): Promise<Message[]>;

  /** Replaces a user message's trace and, in the same write, drops that message's steps. */
  updateMessageTrace?(
    conversationId: string,
    messageId: string,
    trace: IntermediateTrace,
    options?: OperationOptions,
  ): Promise<void>;
  /** Keeps one record of a run in progress, until that user message's trace is next updated. */
  saveStep?(
    conversationId: string,
    messageId: string,
    record: Message,
    options?: OperationOptions,
  ): Promise<void>;
  /**
   * Waits until no other run holds the conversation, and gives the function that lets it go. A
   * holder that has died does not count, and the steps it left are folded in now. It rejects if
   * the signal aborts first.
   */
  lock?(conversationId: string, options?: LockOptions): Promise<Unlock>;

  /** Keeps the conversation's one pause, in place of any other. */
  savePause?(
    conversationId: string,
    checkpoint: Checkpoint,
    options?: OperationOptions,
  ): Promise<void>;
  loadPause?(conversationId: string, options?: OperationOptions): Promise<Checkpoint | undefined>;
  /** Removes the pause of this id. Of all who try, in any process, exactly one gets `true`. */
  claimPause?(
    conversationId: string,
    checkpointId: string,
    options?: OperationOptions,
  ): Promise<boolean>;

  /** The most recently written first. */
  listConversations?(): Promise<ConversationSummary[]>;
  /** Removes all of a conversation, and says whether there was one. */
  deleteConversation?(conversationId: string): Promise<boolean>;
}

/** Lets a locked conversation go. */
export type Unlock = () => Promise<void>;

export function checkConversationId(conversationId: unknown): asserts conversationId is string {
  if (typeof conversationId === 'string' && conversationId !== '') return;
  throw new TypeError(
    `A conversation id must be text that is not empty, but is ${preview(conversationId)}.`,
  );
}

export function noSuchUserMessage(conversationId: string, messageId: string): Error {
  return new Error(
    `The conversation ${preview(conversationId)} has no user message ${preview(messageId)}. ` +
      `Commit it first; or the conversation may have been deleted.`,
  );
}
