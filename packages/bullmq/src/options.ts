import type { default as Redis, RedisOptions } from 'ioredis';
import { isRecord, type Logger, MAX_TIMER_MS, preview, requireCount } from '../../core/src';

/**
 * The queue that a worker and its callers share.
 *
 * A job is removed as it ends, and a result once it is read. A dead process's unread results expire
 * after a minute. BullMQ's own events stream keeps its last 10,000 entries, which hold tool names
 * and no arguments or results. Another program's job on the queue is failed, and kept.
 *
 * Jobs, results and tool lists carry a format version. Plain calls have version 1. A job that binds
 * an approval, or only asks a question, has version 2. A worker never runs a job of a version that
 * it does not know, and the caller gets `unavailable`.
 */
export interface QueueOptions {
  /** A Redis URL, ioredis options, or an ioredis client, which is copied and left as it is. */
  connection: string | (RedisOptions & { url?: string }) | Redis;
  /** A BullMQ queue that carries nothing else. `toolwright` by default. */
  queue?: string;
  /** BullMQ's key prefix. `bull` by default. */
  prefix?: string;
  /** How long this process may be silent before the other side takes it for dead. 15 s by default. */
  leaseMs?: number;
  /** Hears of Redis errors. `console` by default. */
  logger?: Logger;
}

/** How long `close` waits. A call that it cancels ends as if its worker had died. */
export interface CloseOptions {
  /** How long calls under way may take to finish before they are cancelled. 30 s by default. */
  timeoutMs?: number;
}

export type Settings = Required<QueueOptions>;

export function settingsOf(options: QueueOptions & { deps?: unknown }): Settings {
  const given = Object(options) as typeof options;
  const { connection, queue = 'toolwright', prefix = 'bull', logger = console } = given;
  const isUrl = typeof connection === 'string' && connection !== '';
  // The value is not shown, as it may hold a password.
  if (!isUrl && !isRecord(connection)) {
    throw new TypeError('connection must be a Redis URL, ioredis options or an ioredis client.');
  }
  if (Object(connection).isCluster) {
    throw new TypeError('Redis Cluster is not supported. Use one server, or Sentinel.');
  }
  if (Object(connection).keyPrefix || Object(connection).options?.keyPrefix) {
    throw new TypeError("BullMQ cannot use ioredis's keyPrefix. Use the prefix option instead.");
  }
  if (typeof queue !== 'string' || !/^[^:]+$/.test(queue)) {
    throw new TypeError(`queue must be a name with no colon, but got ${preview(queue)}.`);
  }
  if (given.deps !== undefined && typeof given.deps !== 'function') {
    throw new TypeError('deps must be a function, as it is worked out for each call.');
  }
  const leaseMs = requireDelay('leaseMs', given.leaseMs ?? 15_000, 100);
  return { connection, queue, prefix, leaseMs, logger };
}

export function requireDelay(option: string, ms: number, minimum: number): number {
  return Math.min(requireCount(option, ms, minimum), MAX_TIMER_MS);
}

export function drainTimeOf(options: CloseOptions | undefined): number {
  return requireDelay('timeoutMs', options?.timeoutMs ?? 30_000, 0);
}
