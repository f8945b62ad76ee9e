import type { Job } from 'bullmq';
import { lazy, messageOf } from '../../core/src';

type BullMq = typeof import('bullmq');

const SUPPORTED = 'toolwright/bullmq needs bullmq 5 or 6, and ioredis 5 or 6';

/** Loads both on first use, and refuses a BullMQ that cannot give a job back to its queue. */
export const libraries = lazy(() => {
  let bullmq: BullMq;
  let Redis: typeof import('ioredis').Redis;
  try {
    bullmq = require('bullmq');
    // The first releases of ioredis 5 have no export named `Redis`.
    Redis = require('ioredis').default;
  } catch (cause) {
    const detail = messageOf(cause).split('\n')[0];
    throw new Error(`${SUPPORTED}. Install them beside toolwright. (${detail})`, { cause });
  }
  if (!bullmq.WaitingError && !bullmq.Worker.RateLimitError) {
    throw new Error(`${SUPPORTED}. The installed bullmq cannot give a job back to its queue.`);
  }
  return { bullmq, Redis };
});

/** Gives an active job back to its queue. The worker's processor must throw what this returns. */
export async function giveBack(job: Job, report: (error: unknown) => void): Promise<Error> {
  const { WaitingError, Worker } = libraries().bullmq;
  // Early releases of version 5 do it only for a rate limit. With none set, nothing waits.
  if (!WaitingError) return Worker.RateLimitError();
  // If this fails, the job's lock runs out and BullMQ moves it back itself.
  await job.moveToWait(job.token).catch(report);
  return new WaitingError();
}
