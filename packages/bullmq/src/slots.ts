import { Semaphore } from '../../core/src';

/** Beside a tool that takes longer than this, the trip to Redis is too short to be worth hiding. */
const QUICK_MS = 10;

/** A job that has waited this long for a slot is better off on another worker. */
const MAX_WAIT_MS = 50;

/**
 * Limits how many calls run at once. While tools are quick it asks for jobs ahead of need, so that
 * the worker has calls to run while Redis is fetching the next ones.
 */
export class Slots {
  readonly #semaphore: Semaphore;
  #aheadCount = 0;

  constructor(
    private readonly size: number,
    private readonly setJobLimit: (limit: number) => void,
  ) {
    this.#semaphore = new Semaphore(size);
  }

  /** Gives false if no slot came free in time. */
  async take(): Promise<boolean> {
    const hasSlot = this.#semaphore.tryTake() || (await this.#semaphore.wait(briefly));
    if (!hasSlot) this.#fetchAhead(0);
    return hasSlot;
  }

  release(toolMs: number): void {
    this.#fetchAhead(this.#aheadCount + (toolMs < QUICK_MS ? 1 : -1));
    this.#semaphore.release();
  }

  dismissWaiting(): void {
    this.#semaphore.dismissWaiting();
  }

  #fetchAhead(count: number): void {
    this.#aheadCount = Math.max(0, Math.min(count, this.size));
    this.setJobLimit(this.size + this.#aheadCount);
  }
}

function briefly(giveUp: () => void): () => void {
  const timer = setTimeout(giveUp, MAX_WAIT_MS);
  return () => clearTimeout(timer);
}
