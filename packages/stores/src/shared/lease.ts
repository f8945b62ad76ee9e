import { setTimeout as delay } from 'node:timers/promises';
import type { Unlock } from '../../../agent/src';
import { preview } from '../../../core/src';
import { abandon } from './holder';

/** One attempt at a lock that all processes can see. */
export interface Lease {
  readonly holder: string;
  /** Takes the lock if it is free, or if its holder has died or stopped renewing it. */
  tryTake(): Promise<boolean>;
  renew(): Promise<void>;
  release(): Promise<void>;
}

export interface LeaseOptions {
  /**
   * How long a run that gives no sign of life keeps its conversation, 15,000 by default. A process
   * that has died on this machine is noticed at once.
   */
  leaseMs?: number;
}

const LONGEST_POLL_MS = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function checkLeaseMs({ leaseMs = 15_000 }: LeaseOptions): number {
  if (Number.isInteger(leaseMs) && leaseMs >= 100 && leaseMs <= LONGEST_TIMER_MS) return leaseMs;
  const got = typeof leaseMs === 'number' ? leaseMs : preview(leaseMs);
  throw new RangeError(
    `leaseMs must be a whole number from 100 to ${LONGEST_TIMER_MS}, but got ${got}.`,
  );
}

/** Waits for the lease, and keeps renewing it until it is let go. */
export async function hold(lease: Lease, leaseMs: number, signal?: AbortSignal): Promise<Unlock> {
  const giveUp = (error: unknown): never => {
    abandon(lease.holder);
    throw error;
  };
  for (let pause = 2; !(await lease.tryTake().catch(giveUp)); pause *= 1.5) {
    // Two that collided must not try again in step.
    await delay(Math.min(pause, LONGEST_POLL_MS) * (0.5 + Math.random()));
    signal?.throwIfAborted();
  }

  let renewal: Promise<unknown> | undefined;
  const renew = () => {
    // A renewal that fails is harmless: each write finds out whether the lock is still held.
    renewal ??= Promise.allSettled([lease.renew()]).then(() => (renewal = undefined));
  };
  const timer = setInterval(renew, leaseMs / 3).unref();
  return () => {
    clearInterval(timer);
    return lease.release().catch(giveUp);
  };
}
