import type { Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { StoreError } from '../shared/errors';
import { Contents } from './contents';
import { type Line, readLines, readRange, syncDirectory, unlessMissing } from './disk';
import { type EntryLines, parseEntry } from './entries';
import { atLine, headerLine, isBlank, isTorn, oldVersionAt, parseHeader, VERSION } from './format';
import { Snapshot } from './snapshot';

/** How far a file has been read, and what it held. */
class Progress {
  readonly contents = new Contents();
  hasHeader = false;
  /** Where the header's version is, while it is an older one. */
  oldVersionAt: number | undefined;
  end = 0;
  line = 0;
  isEnded = true;
  /** The last bytes read. If they have moved, the file was edited or replaced. */
  mark: Buffer = Buffer.alloc(0);
  stats: Stats | undefined;
}

const MARK_BYTES = 256;
const WRITE_CHARS = 1 << 20;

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
   * Adds an entry, whole or not at all, if `isWanted` agrees. It is asked at the last moment, and may
   * throw. The caller holds the write lock.
   */
  async append(
    lines: EntryLines,
    isWanted: (contents: Contents) => Promise<boolean>,
  ): Promise<boolean> {
    const contents = (await this.read((snapshot) => snapshot.contents)) ?? new Contents();
    if (!(await isWanted(contents))) return false;
    if (lines.isPacked) await this.#raiseVersion();

    const { end, isEnded, hasHeader, stats } = this.#progress;
    const lead = (isEnded ? '' : '\n') + (hasHeader ? '' : headerLine(this.conversationId));
    // Windows cannot shorten a file that is open for appending.
    if (stats && stats.size > end) await this.#cutTo(end);
    const file = await open(this.path, 'a', 0o600);
    try {
      let text = lead;
      for (const line of lines.after(contents.parts)) {
        if (text.length > WRITE_CHARS) {
          await file.appendFile(text);
          text = '';
        }
        text += line;
      }
      await file.appendFile(text);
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

  /** One byte, written before the first line that an older release would not understand. */
  async #raiseVersion(): Promise<void> {
    const at = this.#progress.oldVersionAt;
    if (at === undefined) return;
    const file = await open(this.path, 'r+');
    try {
      await file.write(String(VERSION), at);
      if (this.fsync) await file.datasync();
    } finally {
      await file.close();
    }
    this.#progress.oldVersionAt = undefined;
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
      const at = oldVersionAt(bytes);
      progress.oldVersionAt = at && start + at;
    }
  }
}

async function hasOnlyGrown(file: FileHandle, now: Stats, progress: Progress): Promise<boolean> {
  const { stats: before, end, mark, isEnded } = progress;
  if (before?.ino !== now.ino) return false;
  if (now.size === before.size ? now.mtimeMs !== before.mtimeMs : !isEnded) return false;
  return mark.equals(await readRange(file, end - mark.length, end));
}
