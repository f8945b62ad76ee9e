/** Beside a tool that takes longer than this, the trip to Redis is too short to be worth hiding. */
const QUICK_MS = 10;

/** A job that has waited this long for a slot is better off on another worker. */
const MAX_WAIT_MS = 50;

/**
 * Limits how many calls run at once. While tools are quick it asks for jobs ahead of need, so that
 * the worker has calls to run while Redis is fetching the next ones.
 */
export class Slots {
  readonly #waiting = new Set<(isTaken: boolean) => void>();
  #takenCount = 0;
  #aheadCount = 0;

  constructor(
    private readonly size: number,
    private readonly setJobLimit: (limit: number) => void,
  ) {}

  /** Gives false if no slot came free in time. */
  async take(): Promise<boolean> {
    if (this.#takenCount < this.size) {
      this.#takenCount++;
      return true;
    }
    return new Promise((resolve) => {
      const end = (isTaken: boolean) => {
        clearTimeout(timer);
        this.#waiting.delete(end);
        if (!isTaken) this.#fetchAhead(0);
        resolve(isTaken);
      };
      const timer = setTimeout(end, MAX_WAIT_MS, false);
      this.#waiting.add(end);
    });
  }

  release(toolMs: number): void {
    this.#fetchAhead(this.#aheadCount + (toolMs < QUICK_MS ? 1 : -1));
    const [next] = this.#waiting;
    if (next) next(true);
    else this.#takenCount--;
  }

  dismissWaiting(): void {
    for (const end of this.#waiting) end(false);
  }

  #fetchAhead(count: number): void {
    this.#aheadCount = Math.max(0, Math.min(count, this.size));
    this.setJobLimit(this.size + this.#aheadCount);
  }
}
