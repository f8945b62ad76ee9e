import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import { randomHex } from '../../../core/src';
import { codeOf } from './errors';
import { keyOf } from './key';

const HOLDER = /^([0-9a-f]{32})-([1-9]\d*)-(\d*)-[0-9a-f]+$/;

const MAX_ABANDONED = 10_000;

const abandoned = new Set<string>();
let self: { machine: string; startedAt: string } | undefined;

/** Names one hold on a lock: the machine, the process, when that started, and a random part. */
export function newHolder(): string {
  const { machine, startedAt } = thisProcess();
  return `${machine}-${process.pid}-${startedAt}-${randomHex(6)}`;
}

/** For a lock that could not be given back. This process, at least, need not wait for its lease. */
export function abandon(holder: string): void {
  abandoned.add(holder);
  for (const oldest of abandoned) {
    if (abandoned.size <= MAX_ABANDONED) break;
    abandoned.delete(oldest);
  }
}

export function isHolder(name: string): boolean {
  return HOLDER.test(name);
}

/** Whether the holder's process is known to be gone. Only a lease can tell for another machine. */
export function hasDied(holder: string): boolean {
  if (abandoned.has(holder)) return true;
  const [, machine, pid, startedAt] = HOLDER.exec(holder) ?? [];
  if (machine !== thisProcess().machine) return false;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return true;
  }
  // The id may now be another process's, or a dead one's that its parent has not collected.
  const status = startedAt ? statusOf(Number(pid)) : undefined;
  return status !== undefined && (status.isZombie || status.startedAt !== startedAt);
}

function thisProcess() {
  return (self ??= { machine: machineKey(), startedAt: statusOf(process.pid)?.startedAt ?? '' });
}

/** Equal for two processes only if a process id means the same to both, so not across containers. */
function machineKey(): string {
  const marks = [
    hostname,
    () => readFileSync('/proc/sys/kernel/random/boot_id', 'utf8'),
    () => readlinkSync('/proc/self/ns/pid'),
  ].map(ifAvailable);
  if (!marks[1]) marks.push(ifAvailable(hardwareAddresses));
  return keyOf(marks.join());
}

function hardwareAddresses(): string {
  return Object.values(networkInterfaces())
    .map((addresses) => addresses?.[0]?.mac)
    .join();
}

/** Linux only. */
function statusOf(pid: number) {
  const stat = ifAvailable(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { isZombie: fields[0] === 'Z', startedAt: fields[19] };
}

function ifAvailable(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
