import type { ToolView } from '../../core/src';
import { Cancellation } from './cancellation';
import type { Link } from './link';
import {
  type CancelReason,
  type JobData,
  type LetterToCaller,
  type LetterToWorker,
  seal,
} from './protocol';
import type { PackedResult } from './results';
import type { Slots } from './slots';
import { batched } from './timing';
import { type Answer, answerJob } from './worker-call';

interface Run {
  job: JobData;
  cancellation: Cancellation;
  isClaimed: boolean;
  answered?: Promise<Answer | undefined>;
  ended?: Promise<void>;
  /** Lets a generator go on, once its caller has taken the value with this index. */
  paused?: { index: number; resume(): void };
}

type Reply = LetterToCaller & { id: string };

const ABORT_REASONS = {
  timeout: ['The caller stopped waiting, as the call timed out.', 'TimeoutError'],
  abort: ['The call was cancelled.', 'AbortError'],
} as const;

/** The worker's side of a call: claims its ticket, runs the tool, and writes back. */
export class JobRunner {
  readonly #runs = new Map<string, Run>();
  /** Apart from the runs, as one may have ended before BullMQ asks what became of its job. */
  readonly #withoutSlot = new WeakSet<JobData>();
  readonly #claim = batched<string, string[]>((ids, caller) => {
    const claim = `${this.link.id} ${++this.#claimCount}`;
    return this.link.run('claim', [caller, this.link.settings.leaseMs, claim, ...ids]);
  });
  readonly #reply = batched<Reply, void>((replies, caller) => {
    const ids = replies.map(({ id }) => id);
    const letters = replies.flatMap((reply) => [Number(reply.type === 'result'), seal(reply)]);
    return this.link.run('reply', [caller, ids.length, ...ids, ...letters]);
  });
  #claimCount = 0;

  constructor(
    private readonly link: Link<LetterToWorker>,
    private readonly slots: Slots,
    private readonly tools: ToolView<never>,
    private readonly restoreDeps: ((sent: never) => unknown) | undefined,
  ) {}

  /** The jobs that this worker holds a ticket for. */
  get claimed(): JobData[] {
    return [...this.#runs.values()].filter((run) => run.isClaimed).map((run) => run.job);
  }

  /** Starts a job as soon as it is fetched, so that its claim shares a write with the next fetch. */
  start(job: JobData): void {
    if (!isToolCall(job) || this.#runs.has(job.id)) return;
    // It is listed before it is claimed, as a cancellation may overtake the answer to the claim.
    const run: Run = { job, cancellation: new Cancellation(), isClaimed: false };
    this.#runs.set(job.id, run);
    run.answered = this.#claimAndAnswer(run);
    run.ended = this.#deliver(run);
  }

  /**
   * Holds the job's place until its tool has ended. The answer may still be on its way then.
   * Gives false for a job that is unclaimed, and belongs back in the queue.
   */
  async finish(job: JobData): Promise<boolean> {
    if (!isToolCall(job)) {
      throw new Error('This job is not a tool call. Give Toolwright a queue of its own.');
    }
    const run = this.#runs.get(job.id);
    // A second delivery of a job has nothing to wait for. A failure is reported by `#deliver`.
    if (run?.job === job) await run.answered?.catch(() => {});
    return !this.#withoutSlot.has(job);
  }

  idle(): Promise<unknown> {
    return Promise.all([...this.#runs.values()].map((run) => run.ended));
  }

  receive(letter: LetterToWorker): void {
    if (letter.type === 'cancel') return this.cancel(letter.id, letter.reason);
    const paused = this.#runs.get(letter.id)?.paused;
    if (paused?.index === letter.index) paused.resume();
  }

  cancel(id: string, reason: CancelReason = 'abort'): void {
    const run = this.#runs.get(id);
    const [message, name] = ABORT_REASONS[reason];
    run?.cancellation.abort(new DOMException(message, name));
    run?.paused?.resume();
  }

  cancelAll(): void {
    this.slots.dismissWaiting();
    for (const id of this.#runs.keys()) this.cancel(id);
  }

  async #claimAndAnswer(run: Run): Promise<Answer | undefined> {
    const { id, caller } = run.job;
    if (!(await this.slots.take())) {
      this.#withoutSlot.add(run.job);
      return undefined;
    }
    let startedAt = -Infinity;
    try {
      run.isClaimed = (await this.#claim(id, caller)).includes(id);
      startedAt = performance.now();
      return run.isClaimed ? await run.cancellation.race(this.#answer(run)) : undefined;
    } finally {
      this.slots.release(performance.now() - startedAt);
    }
  }

  /** A ticket that is released tells the caller that its call is lost. */
  async #deliver(run: Run): Promise<void> {
    const { job, cancellation } = run;
    const release = () => this.link.run('release', [job.caller, job.id]).catch(this.link.report);
    try {
      const answer = await run.answered;
      if (!run.isClaimed) return;
      if (answer === undefined || cancellation.aborted) await release();
      else await this.#reply({ type: 'result', id: job.id, ...answer }, job.caller);
    } catch (error) {
      this.link.report(error);
      await release();
    } finally {
      this.#runs.delete(job.id);
    }
  }

  #answer(run: Run): Promise<Answer> {
    const { tools, restoreDeps } = this;
    const served = { tools, restoreDeps, logger: this.link.settings.logger };
    return answerJob(served, run.job, run.cancellation, (value) => this.#yield(run, value));
  }

  /** The generator waits for its reader, as it would in the reader's own process. */
  #yield(run: Run, result: PackedResult): Promise<void> {
    const { job } = run;
    const index = (run.paused?.index ?? 0) + 1;
    return new Promise((resume) => {
      run.paused = { index, resume };
      const letter = { type: 'value', id: job.id, index, worker: this.link.id, result } as const;
      this.#reply(letter, job.caller).catch((error) => {
        this.link.report(error);
        this.cancel(job.id);
      });
    });
  }
}

function isToolCall(job: JobData | null): boolean {
  return typeof job?.id === 'string' && typeof job.caller === 'string';
}
