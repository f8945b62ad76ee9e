import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';

/** Set for the child, to `color` or `plain`: what the real standard output can show. */
export const CHILD_MARK = 'TOOLWRIGHT_CHILD';
export const DATA_FD = 3;

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function hasColor(): boolean {
  return process.stdout.isTTY === true && process.stdout.hasColors();
}

/**
 * Runs this command again in a process whose standard output is our standard error, and which
 * sends its data over a pipe of its own. Replacing `console.log` would not stop a logger that
 * writes to the descriptor, nor a program that a tool starts. Resolves to the exit code.
 */
export async function runInChild(): Promise<number> {
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: [0, 2, 2, 'pipe'],
    env: { ...process.env, [CHILD_MARK]: hasColor() ? 'color' : 'plain' },
  });
  const data = child.stdio[DATA_FD] as Readable;
  data.pipe(process.stdout, { end: false });
  process.stdout.on('error', () => data.resume());

  // A tool that never yields cannot hear the first signal.
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => child.kill(child.killed ? 'SIGKILL' : signal));
  }
  const [code] = (await once(child, 'close')) as [number | null];
  return code ?? 1;
}

/** Aborts when the user asks the command to stop. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort());
  return controller.signal;
}
