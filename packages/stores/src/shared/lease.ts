import { setTimeout as delay } from 'node:timers/promises';
import { orAbort, type Unlock } from '../../../agent/src';
import { MAX_TIMER_MS, preview } from '../../../core/src';
import { abandon } from './holder';

/** One attempt at a lock that all processes can see. */
export interface Lease {
  readonly holder: string;
  /** Takes the lock if it is free, or if its holder has died or stopped renewing it. */
  tryTake(): Promise<boolean>;
  /** Says whether the lock was still held. */
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

export interface LeaseOptions {
  /**
   * How long a run that gives no sign of life keeps its conversation, 15,000 by default. A process
   * that has died on this machine is noticed at once. A run that cannot renew its lease is stopped
   * before the lease ends: its tools' signals abort, and it fails with `lock_lost`. A frozen
   * process cannot do that. If another run has taken over by the time it wakes, it writes nothing
   * more and starts no other call.
   */
  leaseMs?: number;
}

const LONGEST_POLL_MS = 100;
const TICKS = { perLease: 8, untilRenewal: 2, untilLost: 7 };

export function checkLeaseMs({ leaseMs = 15_000 }: LeaseOptions): number {
  if (Number.isInteger(leaseMs) && leaseMs >= 100 && leaseMs <= MAX_TIMER_MS) return leaseMs;
  const got = typeof leaseMs === 'number' ? leaseMs : preview(leaseMs);
  throw new RangeError(
    `leaseMs must be a whole number from 100 to ${MAX_TIMER_MS}, but got ${got}.`,
  );
}

/** Waits for the lease, and keeps renewing it until it is let go. */
export async function hold(
  lease: Lease,
  leaseMs: number,
  { signal, onLost }: { signal?: AbortSignal | undefined; onLost?: () => void } = {},
): Promise<Unlock> {
  const giveUp = (error: unknown): never => {
    abandon(lease.holder);
    throw error;
  };
  const tryTake = () =>
    orAbort(lease.tryTake(), signal, (isTaken) => isTaken && lease.release()).catch(giveUp);
  for (let pause = 2; !(await tryTake()); pause *= 1.5) {
    // Two that collided must not try again in step.
    await delay(Math.min(pause, LONGEST_POLL_MS) * (0.5 + Math.random()));
    signal?.throwIfAborted();
  }

  const stopRenewing = keepRenewing(lease, leaseMs, onLost);
  return () => {
    stopRenewing();
    // By then the lease has run out by itself.
    return orAbort(lease.release(), AbortSignal.timeout(leaseMs)).catch(giveUp);
  };
}

/**
 * Time is counted in ticks, of which a blocked event loop gives only one. Such a process first
 * finds out whether it still has the lease, and goes on if nobody has taken it.
 */
function keepRenewing(lease: Lease, leaseMs: number, onLost?: () => void): () => void {
  let now = 0;
  let renewedAt = 0;
  let isStopped = false;
  const lose = () => {
    if (!isStopped) onLost?.();
  };
  const tick = () => {
    const sentAt = ++now;
    const age = now - renewedAt;
    if (age === TICKS.untilLost) lose();
    if (age < TICKS.untilRenewal || age >= TICKS.perLease) return;
    lease.renew().then(
      (isHeld) => (isHeld ? (renewedAt = Math.max(renewedAt, sentAt)) : lose()),
      // The next tick tries again.
      () => {},
    );
  };
  const timer = setInterval(tick, leaseMs / TICKS.perLease).unref();
  return () => {
    isStopped = true;
    clearInterval(timer);
  };
}
