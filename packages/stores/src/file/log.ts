import type { Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { StoreError } from '../shared/errors';
import { Contents } from './contents';
import { type Line, readLines, readRange, syncDirectory, unlessMissing } from './disk';
import { atLine, headerLine, isBlank, isTorn, parseEntry, parseHeader } from './format';
import { Snapshot } from './snapshot';

/** How far a file has been read, and what it held. */
class Progress {
  readonly contents = new Contents();
  hasHeader = false;
  end = 0;
  line = 0;
  isEnded = true;
  /** The last bytes read. If they have moved, the file was edited or replaced. */
  mark: Buffer = Buffer.alloc(0);
  stats: Stats | undefined;
}

const MARK_BYTES = 256;

/**
 * One conversation's file. It is read once, and from then on only as far as it has grown.
 * The caller makes one call at a time.
 */
export class Log {
  #progress = new Progress();

  constructor(
    readonly path: string,
    private readonly conversationId: string,
    private readonly fsync: boolean,
  ) {}

  /** Takes no lock and writes nothing. It gives `undefined` if there is no file. */
  async read<T>(use: (snapshot: Snapshot) => Promise<T> | T): Promise<T | undefined> {
    try {
      return await this.#read(use);
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      // A writer may have replaced a torn line under us. True damage is there the second time.
      this.#progress = new Progress();
      return this.#read(use);
    }
  }

  /**
   * Adds a line, whole or not at all, if `isWanted` agrees. It is asked at the last moment, and may
   * throw. The caller holds the write lock.
   */
  async append(
    line: () => string,
    isWanted: (contents: Contents) => Promise<boolean>,
  ): Promise<boolean> {
    const contents = await this.read((snapshot) => snapshot.contents);
    if (!(await isWanted(contents ?? new Contents()))) return false;

    const { end, isEnded, hasHeader, stats } = this.#progress;
    const lead = (isEnded ? '' : '\n') + (hasHeader ? '' : headerLine(this.conversationId));
    // Windows cannot shorten a file that is open for appending.
    if (stats && stats.size > end) await this.#cutTo(end);
    const file = await open(this.path, 'a', 0o600);
    try {
      await file.appendFile(lead + line());
      if (this.fsync) await file.datasync();
      if (this.fsync && !hasHeader) await syncDirectory(dirname(this.path));
    } catch (error) {
      await Promise.allSettled([this.#cutTo(end)]);
      throw error;
    } finally {
      await file.close();
    }
    return true;
  }

  async #cutTo(end: number): Promise<void> {
    const file = await open(this.path, 'r+');
    await file.truncate(end).finally(() => file.close());
  }

  async #read<T>(use: (snapshot: Snapshot) => Promise<T> | T): Promise<T | undefined> {
    const file = await unlessMissing(open(this.path, 'r'));
    if (!file) {
      this.#progress = new Progress();
      return undefined;
    }
    try {
      const { contents, end } = await this.#catchUp(file);
      return await use(new Snapshot(this.path, contents, file, end));
    } finally {
      await file.close();
    }
  }

  async #catchUp(file: FileHandle): Promise<Progress> {
    const stats = await file.stat();
    const progress = (await hasOnlyGrown(file, stats, this.#progress))
      ? this.#progress
      : new Progress();
    // If reading fails half way, the next call starts afresh.
    this.#progress = new Progress();

    let last: Line | undefined;
    for await (const line of readLines(file, progress, stats.size)) {
      if (isTorn(line, !progress.hasHeader)) break;
      this.#take(line, progress);
      last = line;
    }
    if (last) progress.mark = Buffer.from(last.bytes.subarray(-MARK_BYTES));
    progress.stats = stats;
    return (this.#progress = progress);
  }

  #take(found: Line, progress: Progress): void {
    const { start, end, line, bytes, isEnded } = found;
    Object.assign(progress, { end, line, isEnded });
    if (isBlank(found)) return;
    if (progress.hasHeader) {
      atLine(this.path, line, () => progress.contents.add(parseEntry(bytes), { start, end, line }));
    } else {
      parseHeader(this.path, found, this.conversationId);
      progress.hasHeader = true;
    }
  }
}

async function hasOnlyGrown(file: FileHandle, now: Stats, progress: Progress): Promise<boolean> {
  const { stats: before, end, mark, isEnded } = progress;
  if (before?.ino !== now.ino) return false;
  if (now.size === before.size ? now.mtimeMs !== before.mtimeMs : !isEnded) return false;
  return mark.equals(await readRange(file, end - mark.length, end));
}
