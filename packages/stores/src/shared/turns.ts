import {
  checkConversationId,
  type LockOptions,
  orAbort,
  TurnQueue,
  type Unlock,
} from '../../../agent/src';
import { leaseRunningOut } from './errors';
import { hold, type Lease } from './lease';

/** Orders one store's work on each conversation: whole runs, and the reads and writes within them. */
export class Turns<Held extends Lease> {
  readonly #runs = new TurnQueue();
  readonly #operations = new TurnQueue();
  readonly #held = new Map<string, Held>();

  constructor(
    private readonly leaseMs: number,
    private readonly leaseOf: (conversationId: string) => Held,
    /** Folds in the steps of a run that is over. */
    private readonly recover: (conversationId: string, signal?: AbortSignal) => Promise<void>,
  ) {}

  /** The lease that a run of this store took, and may since have lost. */
  held(conversationId: string): Held | undefined {
    return this.#held.get(conversationId);
  }

  /**
   * Operations happen in the order in which they were asked for, awaited or not. Once its signal
   * aborts, the next ones no longer wait for an operation.
   */
  async inOrder<T>(
    conversationId: string,
    operation: () => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    checkConversationId(conversationId);
    const done = await this.#operations.lock(conversationId, signal);
    return orAbort(operation(), signal).finally(done);
  }

  async lock(conversationId: string, options: LockOptions = {}): Promise<Unlock> {
    checkConversationId(conversationId);
    return orAbort(this.#take(conversationId, options), options.signal, (unlock) => unlock());
  }

  async #take(conversationId: string, { signal, onLost }: LockOptions): Promise<Unlock> {
    const leaveQueue = await this.#runs.lock(conversationId, signal);
    let release: Unlock | undefined;
    let unlocking: Promise<void> | undefined;
    const letGo = async () => {
      this.#held.delete(conversationId);
      await release?.();
    };
    const unlock = () => (unlocking ??= this.inOrder(conversationId, letGo).finally(leaveQueue));
    try {
      const lease = this.leaseOf(conversationId);
      const tell = () => onLost?.(leaseRunningOut(conversationId));
      release = await hold(lease, this.leaseMs, { signal, onLost: tell });
      this.#held.set(conversationId, lease);
      await this.recover(conversationId, signal);
      return unlock;
    } catch (error) {
      await Promise.allSettled([unlock()]);
      throw error;
    }
  }
}
