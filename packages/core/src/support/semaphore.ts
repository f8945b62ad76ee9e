/** Starts watching for a reason to give up, and returns the way to stop watching. */
type Watch = (giveUp: () => void) => () => void;

/** A fixed number of slots. Those who wait get them in order of arrival. */
export class Semaphore {
  readonly #waiting = new Set<(hasSlot: boolean) => void>();

  constructor(private free: number) {}

  tryTake(): boolean {
    if (this.free === 0) return false;
    this.free--;
    return true;
  }

  /** Resolves to false, holding nothing, if the wait is given up first. */
  wait(watch: Watch): Promise<boolean> {
    return new Promise((resolve) => {
      // A watch may give up at once, before it has returned.
      let stopWatching = () => {};
      const end = (hasSlot: boolean) => {
        stopWatching();
        this.#waiting.delete(end);
        resolve(hasSlot);
      };
      this.#waiting.add(end);
      stopWatching = watch(() => end(false));
    });
  }

  release(): void {
    const [next] = this.#waiting;
    if (next) next(true);
    else this.free++;
  }

  dismissWaiting(): void {
    for (const end of this.#waiting) end(false);
  }
}
