import {
  cloneJson,
  type IntermediateTrace,
  type Message,
  remember,
  type UserMessage,
} from '../../../core/src';
import type { Checkpoint } from '../run/checkpoint';
import { checkMessage } from '../run/start';
import { foldSteps } from './fold-steps';
import {
  checkConversationId,
  type ConversationSummary,
  type LockOptions,
  type Memory,
  noSuchUserMessage,
  type OperationOptions,
  type RecallOptions,
  type Unlock,
} from './memory';
import { recentTurns } from './recent-turns';
import { TurnQueue } from './turn-queue';

interface Conversation {
  messages: Map<string, Message>;
  steps: Map<string, Message[]>;
  pause?: Checkpoint | undefined;
  updatedAt: number;
}

/** Keeps conversations until the process ends. It is a brain's default. */
export class InMemoryMemory implements Required<Memory> {
  /** In the order of their last write. */
  readonly #conversations = new Map<string, Conversation>();
  readonly #turns = new TurnQueue();

  async commitMessage(
    conversationId: string,
    message: Message,
    options?: OperationOptions,
  ): Promise<void> {
    options?.signal?.throwIfAborted();
    const copy = cloneJson(checkMessage(message, 'A message to commit'));
    this.#write(conversationId).messages.set(copy.id, copy);
  }

  async recall(conversationId: string, { maxChars }: RecallOptions = {}): Promise<Message[]> {
    const conversation = this.#read(conversationId);
    const isRunning = this.#turns.isBusy(conversationId);
    const messages = [...(conversation?.messages.values() ?? [])];
    return recentTurns(messages, maxChars).map((message) =>
      cloneJson(isRunning ? message : withSteps(message, conversation?.steps.get(message.id))),
    );
  }

  async updateMessageTrace(
    conversationId: string,
    messageId: string,
    trace: IntermediateTrace,
    options?: OperationOptions,
  ): Promise<void> {
    options?.signal?.throwIfAborted();
    this.#userMessage(conversationId, messageId).intermediateTrace = cloneJson(trace);
    this.#write(conversationId).steps.delete(messageId);
  }

  async saveStep(
    conversationId: string,
    messageId: string,
    record: Message,
    options?: OperationOptions,
  ): Promise<void> {
    options?.signal?.throwIfAborted();
    this.#userMessage(conversationId, messageId);
    remember(this.#write(conversationId).steps, messageId, () => []).push(cloneJson(record));
  }

  async lock(conversationId: string, options?: LockOptions): Promise<Unlock> {
    checkConversationId(conversationId);
    const unlock = await this.#turns.lock(conversationId, options?.signal);
    // Steps that are here now were left by a run that is over.
    const { messages, steps } = this.#read(conversationId) ?? {};
    for (const [id, left] of steps ?? []) {
      const message = messages?.get(id);
      if (message?.role !== 'user') continue;
      messages?.set(id, withSteps(message, left));
      steps?.delete(id);
    }
    return unlock;
  }

  async savePause(
    conversationId: string,
    checkpoint: Checkpoint,
    options?: OperationOptions,
  ): Promise<void> {
    options?.signal?.throwIfAborted();
    this.#write(conversationId).pause = cloneJson(checkpoint);
  }

  async loadPause(conversationId: string): Promise<Checkpoint | undefined> {
    return cloneJson(this.#read(conversationId)?.pause);
  }

  async claimPause(
    conversationId: string,
    checkpointId: string,
    options?: OperationOptions,
  ): Promise<boolean> {
    options?.signal?.throwIfAborted();
    const conversation = this.#read(conversationId);
    if (!conversation?.pause || conversation.pause.id !== checkpointId) return false;
    this.#write(conversationId).pause = undefined;
    return true;
  }

  async listConversations(): Promise<ConversationSummary[]> {
    return Array.from(this.#conversations, ([id, { updatedAt }]) => ({ id, updatedAt })).reverse();
  }

  async deleteConversation(conversationId: string): Promise<boolean> {
    checkConversationId(conversationId);
    return this.#conversations.delete(conversationId);
  }

  #userMessage(conversationId: string, messageId: string): UserMessage {
    const message = this.#read(conversationId)?.messages.get(messageId);
    if (message?.role === 'user') return message;
    throw noSuchUserMessage(conversationId, messageId);
  }

  #read(conversationId: string): Conversation | undefined {
    checkConversationId(conversationId);
    return this.#conversations.get(conversationId);
  }

  #write(conversationId: string): Conversation {
    const conversation = this.#read(conversationId) ?? {
      messages: new Map(),
      steps: new Map(),
      updatedAt: 0,
    };
    conversation.updatedAt = Date.now();
    this.#conversations.delete(conversationId);
    this.#conversations.set(conversationId, conversation);
    return conversation;
  }
}

function withSteps(message: Message, steps: Message[] | undefined): Message {
  if (!steps || message.role !== 'user') return message;
  return { ...message, intermediateTrace: foldSteps(message.intermediateTrace, steps) };
}
