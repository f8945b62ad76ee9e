import { type AbortScope, abortScope, type ToolReturn, type ToolView } from '../../core/src';
import type { Link } from './link';
import {
  type CancelReason,
  FORMAT_VERSION,
  type JobData,
  type LetterToCaller,
  type LetterToWorker,
  seal,
} from './protocol';
import { type PackedResult, packFailure, packResult } from './results';
import { batched } from './timing';

interface Run {
  job: JobData;
  scope: AbortScope;
  isClaimed: boolean;
  /** Lets a generator go on, once its caller has taken the value with this index. */
  paused?: { index: number; resume(): void };
}

const ABORT_REASONS = {
  timeout: ['The caller stopped waiting, as the call timed out.', 'TimeoutError'],
  abort: ['The call was cancelled.', 'AbortError'],
} as const;

/** The worker's side of a call: claims its ticket, runs the tool, and writes back. */
export class JobRunner {
  readonly #runs = new Map<string, Run>();
  readonly #claim = batched<string[], string[]>((claims) =>
    this.link.run('claim', [this.link.settings.leaseMs, ...claims.flat()]),
  );
  readonly #reply = batched<string[], void>((replies) => this.link.run('reply', replies.flat()));
  #claimCount = 0;

  constructor(
    private readonly link: Link<LetterToWorker>,
    private readonly tools: ToolView<never>,
    private readonly restoreDeps: ((sent: never) => unknown) | undefined,
  ) {}

  /** The jobs that this worker holds a ticket for. */
  get claimed(): JobData[] {
    return [...this.#runs.values()].filter((run) => run.isClaimed).map((run) => run.job);
  }

  async run(job: JobData): Promise<void> {
    const { id, caller } = Object(job) as JobData;
    if (typeof id !== 'string' || typeof caller !== 'string') {
      throw new Error('This job is not a tool call. Give Toolwright a queue of its own.');
    }
    if (this.#runs.has(id)) return;
    // It is listed before it is claimed, as a cancellation may overtake the answer to the claim.
    const run: Run = { job, scope: abortScope(), isClaimed: false };
    this.#runs.set(id, run);
    try {
      const claim = `${this.link.id} ${++this.#claimCount}`;
      run.isClaimed = (await this.#claim([caller, id, claim])).includes(claim);
      if (!run.isClaimed) return;
      const answer = await this.#answer(run);
      // With no answer the caller finds the call lost, and may run it elsewhere.
      if (run.scope.signal.aborted) await this.link.run('release', [caller, id]);
      else await this.#send(job, { type: 'result', id, ...answer });
    } catch (error) {
      this.link.report(error);
      await this.link.run('release', [caller, id]);
    } finally {
      this.#runs.delete(id);
    }
  }

  receive(letter: LetterToWorker): void {
    if (letter.type === 'cancel') return this.cancel(letter.id, letter.reason);
    const paused = this.#runs.get(letter.id)?.paused;
    if (paused?.index === letter.index) paused.resume();
  }

  cancel(id: string, reason: CancelReason = 'abort'): void {
    const run = this.#runs.get(id);
    const [message, name] = ABORT_REASONS[reason];
    run?.scope.abort(new DOMException(message, name));
    run?.paused?.resume();
  }

  cancelAll(): void {
    for (const id of this.#runs.keys()) this.cancel(id);
  }

  async #answer(run: Run): Promise<{ result: PackedResult; isLastValue?: boolean }> {
    const { v, call } = run.job;
    const { logger } = this.link.settings;
    if (v !== FORMAT_VERSION) {
      return { result: packFailure('unavailable', `This worker cannot read message format ${v}.`) };
    }
    let { deps } = call;
    try {
      if (this.restoreDeps) deps = await this.restoreDeps(deps as never);
    } catch (error) {
      // The message may speak of `deps`, which no model is shown.
      logger.error(`The worker's deps function failed for ${call.name}.`, error);
      const message = `${call.name} could not be set up, and has not run.`;
      return { result: packFailure('execution_failed', message) };
    }
    const { callId: id, name, reason, approved, canAskApproval, depth, span: parentSpan } = call;
    const { signal } = run.scope;
    let last: ToolReturn | undefined;
    const onProgress = (value: ToolReturn) => this.#yield(run, packResult((last = value), logger));
    const result = await this.tools.dispatch(
      { id, name, arguments: call.arguments },
      { deps, reason, approved, canAskApproval, depth, parentSpan, signal, onProgress },
    );
    return { result: packResult(result, logger), isLastValue: result.meta === last?.meta };
  }

  /** The generator waits for its reader, as it would in the reader's own process. */
  #yield(run: Run, result: PackedResult): Promise<void> {
    const { job } = run;
    const index = (run.paused?.index ?? 0) + 1;
    return new Promise((resume) => {
      run.paused = { index, resume };
      const letter = { type: 'value', id: job.id, index, worker: this.link.id, result } as const;
      this.#send(job, letter).catch((error) => {
        this.link.report(error);
        this.cancel(job.id);
      });
    });
  }

  #send({ caller, id }: JobData, letter: LetterToCaller): Promise<void> {
    return this.#reply([caller, id, letter.type === 'result' ? '1' : '0', seal(letter)]);
  }
}
