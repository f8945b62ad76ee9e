import { type FileHandle, open } from 'node:fs/promises';
import { codeOf } from '../shared/errors';

/** Where a line lies in its file, in bytes, and its number from 1. */
export interface Place {
  start: number;
  end: number;
  line: number;
}

export interface Line extends Place {
  bytes: Buffer;
  /** Only the last line can lack its line feed. */
  isEnded: boolean;
}

const LINE_FEED = 0x0a;
const LARGEST_CHUNK = 1 << 20;

export async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Fewer bytes if the file ends first. */
export async function readRange(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(end - start);
  let filled = 0;
  while (filled < buffer.length) {
    const { bytesRead } = await file.read(buffer, filled, buffer.length - filled, start + filled);
    if (bytesRead === 0) break;
    filled += bytesRead;
  }
  return buffer.subarray(0, filled);
}

/** The lines that follow `after`, up to byte `size`. It never holds the whole file. */
export async function* readLines(
  file: FileHandle,
  after: Pick<Place, 'end' | 'line'>,
  size: number,
): AsyncGenerator<Line> {
  let { end, line } = after;
  let parts: Buffer[] = [];
  const take = (isEnded: boolean): Line => {
    const bytes = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    parts = [];
    return { start: end, end: (end += bytes.length), line: ++line, bytes, isEnded };
  };

  for (let at = end, length = 4096; at < size; length = Math.min(length * 4, LARGEST_CHUNK)) {
    let chunk = await readRange(file, at, Math.min(at + length, size));
    if (chunk.length === 0) break;
    at += chunk.length;
    for (let cut; (cut = chunk.indexOf(LINE_FEED) + 1) > 0; chunk = chunk.subarray(cut)) {
      parts.push(chunk.subarray(0, cut));
      yield take(true);
    }
    if (chunk.length > 0) parts.push(chunk);
  }
  if (parts.length > 0) yield take(false);
}

/** Reads lines by their place, with one read for many that lie close together. */
export function placeReader(file: FileHandle, size: number): (place: Place) => Promise<Buffer> {
  let from = 0;
  let window: Buffer = Buffer.alloc(0);
  return async ({ start, end }) => {
    if (start < from || end > from + window.length) {
      from = start;
      window = await readRange(file, start, Math.max(end, Math.min(start + 65_536, size)));
    }
    return window.subarray(start - from, end - from);
  };
}

/** Makes a file's creation or removal outlast a power cut, on the systems that can. */
export async function syncDirectory(path: string): Promise<void> {
  try {
    const directory = await open(path, 'r');
    await directory.sync().finally(() => directory.close());
  } catch (error) {
    if (!['EISDIR', 'EPERM', 'EINVAL', 'ENOTSUP'].includes(codeOf(error) as string)) throw error;
  }
}
