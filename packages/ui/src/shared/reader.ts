import type { RunEvent, RunStream } from '../../../agent/src';

export type Read = IteratorResult<RunEvent, void>;

/** Shorter than the silence at which common servers and proxies drop a connection. */
const HEARTBEAT_MS = 5000;

/** Reads a run for one page. */
export class RunReader {
  /** The decided calls under way. One starts only after its `tool_call` is read, so none is missed. */
  readonly #decided = new Set<string>();
  #reading: Promise<Read> | undefined;

  constructor(private readonly stream: RunStream) {}

  /** The next read, or nothing if the run stays silent for a heartbeat. */
  async next(): Promise<Read | undefined> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const silence = new Promise<undefined>((done) => {
      timer = setTimeout(() => done(undefined), HEARTBEAT_MS);
    });
    const reading = this.#read();
    const read = await Promise.race([reading, silence]).finally(() => clearTimeout(timer));
    if (read && this.#reading === reading) this.#reading = undefined;
    return read;
  }

  /**
   * Aborts the run, and waits until it has stored what it had finished. A decided call ends first:
   * a payment that is cut off may be made all the same, and nobody would know.
   */
  async leave(): Promise<void> {
    try {
      while (this.#decided.size > 0 && !(await this.#read()).done) this.#reading = undefined;
    } finally {
      await this.stream.return();
    }
  }

  #read(): Promise<Read> {
    return (this.#reading ??= this.stream.next().then((read) => {
      const event = read.done ? undefined : read.value;
      if (event?.type === 'tool_call' && event.waitedFor) this.#decided.add(event.callId);
      if (event?.type === 'tool_result') this.#decided.delete(event.callId);
      return read;
    }));
  }
}
