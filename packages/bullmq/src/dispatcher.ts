import type { Queue } from 'bullmq';
import { libraries } from './libraries';
import type { Link } from './link';
import {
  type CallData,
  type CancelReason,
  FORMAT_VERSION,
  type JobData,
  type LetterToCaller,
  seal,
  versionMismatch,
  versionOf,
} from './protocol';
import type { PackedResult } from './results';
import { batched, SOON, within } from './timing';

/** What becomes of one try at a call. Every event but `value` is its last. */
export type TryEvent =
  | { type: 'value'; result: PackedResult; next(): void }
  | { type: 'result'; result: PackedResult; isLastValue?: boolean }
  /** It has certainly not run. */
  | { type: 'refused'; why: string }
  /** It may have run. A `lost` one is worth another try, as Redis still answers. */
  | { type: 'lost' | 'abandoned'; why: string };

export interface Patience {
  unavailableAfterMs: number;
  queueTimeoutMs: number;
}

interface Try {
  job: JobData;
  notify(event: TryEvent): void;
  /** The tick at which it was made. */
  since: number;
  isSent: boolean;
  valueCount: number;
  /** Why it is to be withdrawn, unless a worker has started it. */
  overdue?: string | undefined;
  addFault?: string;
}

/** Time is counted in ticks, so that a pause of this process is not taken for an outage. */
const TICKS_OF_PATIENCE = 10;

/** The caller's side of the queue: adds jobs, hands out their answers, and keeps the deadlines. */
export class Dispatcher {
  readonly #tries = new Map<string, Try>();
  readonly #queue: Queue<JobData>;
  readonly #tickMs: number;
  readonly #send = batched<Try, void>((tries) => this.#add(tries));
  readonly #forget = batched<string, unknown>(
    (ids) => this.link.dropTickets(ids).catch(this.link.report),
    SOON,
  );
  readonly #cleanUps = new Set<Promise<unknown>>();
  #count = 0;
  #clock: NodeJS.Timeout | undefined;
  #now = 0;
  #heardAt = 0;
  #servedAt = 0;
  #isChecking = false;

  constructor(
    private readonly link: Link<LetterToCaller>,
    private readonly patience: Patience,
  ) {
    const { queue, prefix, leaseMs } = link.settings;
    this.#tickMs = Math.min(patience.unavailableAfterMs / TICKS_OF_PATIENCE, leaseMs / 4);
    const { Queue } = libraries().bullmq;
    this.#queue = new Queue(queue, { connection: link.redis, prefix });
    this.#queue.on('error', link.report);
    link.redis.on('ready', () => {
      for (const one of this.#tries.values()) void this.#send(one);
    });
    void link.listen((letter) => this.#receive(letter));
  }

  /** Starts a try, and returns the way to cancel it. */
  start(call: CallData, notify: Try['notify']): (reason: CancelReason) => void {
    const id = `${this.link.id}-${++this.#count}`;
    const job = { v: versionOf(call), id, caller: this.link.id, call };
    const one: Try = { job, notify, since: this.#now, isSent: false, valueCount: 0 };
    this.#tries.set(id, one);
    // The connections do not keep the process alive, so this does.
    (this.#clock ??= setInterval(() => this.#tick(), this.#tickMs)).ref();
    void this.#send(one);
    return (reason) => this.#withdraw(one, reason);
  }

  /** Gives up what is still under way. */
  async close(waitMs: number): Promise<void> {
    for (const one of this.#tries.values()) this.#giveUp(one, 'the remote tools were closed');
    clearInterval(this.#clock);
    if (this.link.isConnected) await within(waitMs, Promise.all(this.#cleanUps));
    await within(waitMs, this.#queue.close());
  }

  async #add(batch: Try[]): Promise<void> {
    // Nothing is left in the client's offline queue, to run after its caller was told it had not.
    if (!this.link.isConnected) return;
    const tries = [...new Set(batch)].filter((one) => !one.isSent && this.#tries.has(one.job.id));
    if (tries.length === 0) return;
    for (const one of tries) one.isSent = true;
    const ids = tries.map(({ job }) => job.id);
    const [opened, ...added] = await Promise.allSettled([
      this.link.run('open', [this.link.settings.leaseMs, ...ids]),
      ...tries.map(({ job }) => this.#queue.add(job.call.name, job, { jobId: job.id })),
    ]);
    const refusal = [opened, ...added].find((step) => step.status === 'rejected');
    if (refusal === undefined) return;
    this.link.report(refusal.reason);
    const why = `Redis refused the job (${this.link.fault})`;
    for (const one of tries) {
      if (refusal === opened) this.#end(one, { type: 'refused', why });
      else one.addFault = why;
    }
  }

  #receive(letter: LetterToCaller & { v: unknown }): void {
    this.#heardAt = this.#now;
    if (letter.type === 'checked') return this.#checked(letter);
    const one = this.#tries.get(letter.id);
    if (one === undefined) return;
    if (letter.v !== FORMAT_VERSION) {
      this.link.report(versionMismatch(this.link.settings.queue, letter.v));
      this.#end(one, { type: 'refused', why: 'its worker runs another version of Toolwright' });
    } else if (letter.type === 'result') {
      this.#remove(one);
      void this.#forget(letter.id);
      one.notify(letter);
    } else if (letter.index > one.valueCount) {
      const { id, index, worker, result } = letter;
      one.valueCount = index;
      const next = () => {
        if (!this.#tries.has(id)) return;
        this.link
          .run('tell', [worker, seal({ type: 'next', id, index })])
          .catch(() => this.#giveUp(one, 'Redis refused a message to its worker'));
      };
      one.notify({ type: 'value', result, next });
    }
  }

  #checked({ hasWorker, lost, withdrawn }: LetterToCaller & { type: 'checked' }): void {
    if (hasWorker) this.#servedAt = this.#now;
    const named = (ids: string) => ids.split(' ').flatMap((id) => this.#tries.get(id) ?? []);
    for (const one of named(withdrawn)) {
      this.#end(one, { type: 'refused', why: one.overdue ?? 'no worker took it in time' });
    }
    for (const one of named(lost)) {
      this.#end(one, { type: 'lost', why: 'contact with its worker was lost' });
    }
  }

  #tick(): void {
    if (this.#tries.size === 0) {
      clearInterval(this.#clock);
      this.#clock = undefined;
      return;
    }
    this.#now++;
    const { unavailableAfterMs } = this.patience;
    const checks: (string | number)[] = [this.link.settings.leaseMs];
    for (const one of this.#tries.values()) {
      if (this.#hasWaited(one, this.#heardAt, unavailableAfterMs)) {
        this.#giveUp(one, `Redis did not answer for ${unavailableAfterMs} ms`);
      } else if (one.isSent) {
        one.overdue = one.addFault ?? this.#whyOverdue(one);
        checks.push(one.job.id, Number(one.overdue !== undefined));
      }
    }
    if (this.#isChecking || !this.link.isConnected) return;
    this.#isChecking = true;
    void this.link
      .run('check', checks)
      .catch(this.link.report)
      .then(() => (this.#isChecking = false));
  }

  #whyOverdue(one: Try): string | undefined {
    const { unavailableAfterMs, queueTimeoutMs } = this.patience;
    if (this.#hasWaited(one, this.#servedAt, unavailableAfterMs)) {
      return `no worker served the queue "${this.link.settings.queue}" for ${unavailableAfterMs} ms`;
    }
    const isLate = this.#hasWaited(one, 0, queueTimeoutMs);
    return isLate ? `no worker was free to start it within ${queueTimeoutMs} ms` : undefined;
  }

  #hasWaited(one: Try, fromTick: number, ms: number): boolean {
    return Math.round((this.#now - Math.max(one.since, fromTick)) * this.#tickMs) >= ms;
  }

  #giveUp(one: Try, why: string): void {
    this.#end(one, { type: one.isSent ? 'abandoned' : 'refused', why });
  }

  #end(one: Try, event: TryEvent): void {
    if (!this.#tries.has(one.job.id)) return;
    this.#withdraw(one, 'abort');
    one.notify(event);
  }

  #withdraw(one: Try, reason: CancelReason): void {
    if (!this.#remove(one) || !one.isSent) return;
    const { id } = one.job;
    const cleanUp: Promise<unknown> = this.link
      .run('cancel', [id, seal({ type: 'cancel', id, reason })])
      .then(() => this.#queue.remove(id))
      .catch(this.link.report)
      .then(() => this.#cleanUps.delete(cleanUp));
    this.#cleanUps.add(cleanUp);
  }

  #remove({ job }: Try): boolean {
    const wasThere = this.#tries.delete(job.id);
    if (this.#tries.size === 0) this.#clock?.unref();
    return wasThere;
  }
}
