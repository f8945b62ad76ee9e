import { checkConversationId, TurnQueue, type Unlock } from '../../../agent/src';
import { unlessAborted } from '../../../core/src';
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
    private readonly recover: (conversationId: string) => Promise<void>,
  ) {}

  /** The lease that a run of this store took, and may since have lost. */
  held(conversationId: string): Held | undefined {
    return this.#held.get(conversationId);
  }

  /** Operations happen in the order in which they were asked for, awaited or not. */
  async inOrder<T>(conversationId: string, operation: () => Promise<T>): Promise<T> {
    checkConversationId(conversationId);
    const done = await this.#operations.lock(conversationId);
    return operation().finally(done);
  }

  async lock(conversationId: string, signal: AbortSignal | undefined): Promise<Unlock> {
    checkConversationId(conversationId);
    const taking = this.#take(conversationId, signal);
    const unlock = await (signal ? unlessAborted(taking, signal, () => undefined) : taking);
    if (unlock) return unlock;
    // An attempt that is under way may yet succeed, with nobody left to use it.
    taking.then((late) => late()).catch(() => {});
    throw signal?.reason;
  }

  async #take(conversationId: string, signal: AbortSignal | undefined): Promise<Unlock> {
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
      release = await hold(lease, this.leaseMs, signal);
      this.#held.set(conversationId, lease);
      await this.recover(conversationId);
      return unlock;
    } catch (error) {
      await Promise.allSettled([unlock()]);
      throw error;
    }
  }
}
