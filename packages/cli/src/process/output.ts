import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { lazy } from '../../../core/src';
import { safeJson } from '../safe-text';
import { CHILD_MARK, DATA_FD, hasColor } from './child';

const COLORS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35 };

export type Color = keyof typeof COLORS;

const channel = lazy((): { stream: Writable; isColored: boolean } => {
  const mark = process.env[CHILD_MARK];
  // A reader such as `head` may leave early, which is no fault.
  if (!mark) return { stream: process.stdout.on('error', () => {}), isColored: hasColor() };
  // A tool may itself run this command.
  delete process.env[CHILD_MARK];
  // The pipe closes if the parent is killed, and a server must not outlive it.
  const orphaned = () => process.kill(process.pid, 'SIGKILL');
  const stream = new Socket({ fd: DATA_FD }).on('error', orphaned).on('end', orphaned);
  return { stream: stream.resume().unref(), isColored: mark === 'color' };
});

/** The real standard output, which only data reaches. */
export const dataStream = () => channel().stream;

export function print(lines: string | readonly string[]): void {
  const all = [lines].flat();
  if (all.length > 0) dataStream().write(`${all.join('\n')}\n`);
}

export const printJson = (value: unknown) => print(safeJson(value));

/** A message for the person, on standard error. */
export function say(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function paint(color: Color, text: string): string {
  return channel().isColored ? `\x1b[${COLORS[color]}m${text}\x1b[0m` : text;
}

export async function flush(): Promise<void> {
  const streams = [dataStream(), process.stdout, process.stderr];
  await Promise.all(streams.map((stream) => new Promise((done) => stream.write('', done))));
}
