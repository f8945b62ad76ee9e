import { mkdir, readdir, rmdir, stat, unlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { codeOf } from '../shared/errors';
import { hasDied, isHolder, newHolder } from '../shared/holder';
import type { Lease } from '../shared/lease';
import { unlessMissing } from './disk';

/**
 * A lock is a folder, held by whoever has the only file in it. Each contender adds a file of its own
 * and then looks, so two may both give way but never both win. A dead holder's file is removed by
 * its name, which cannot hit a newer holder's.
 */
export class FileLease implements Lease {
  holder = '';

  constructor(
    private readonly folder: string,
    private readonly leaseMs: number,
  ) {}

  /** It tells the lease's length, since each process may have its own. */
  get #name(): string {
    return `${this.holder}.${this.leaseMs}`;
  }

  get #file(): string {
    return join(this.folder, this.#name);
  }

  async tryTake(): Promise<boolean> {
    // A new name for each attempt, as a rival may be about to remove the last one's file.
    this.holder = newHolder();
    if (!(await this.#makeFolder()) && (await this.#hasRival())) return false;
    // The last holder may be removing the folder just now.
    if (!(await unlessMissing(writeFile(this.#file, '').then(() => true)))) return false;
    let isOurs = false;
    try {
      isOurs = !(await this.#hasRival());
      return isOurs;
    } finally {
      if (!isOurs) await this.release();
    }
  }

  async renew(): Promise<boolean> {
    const now = new Date();
    return (await unlessMissing(utimes(this.#file, now, now).then(() => true))) ?? false;
  }

  async release(): Promise<void> {
    await unlessMissing(unlink(this.#file));
    // This fails, as it should, if someone else has a file there.
    await Promise.allSettled([rmdir(this.folder)]);
  }

  /** Whether any live process holds the lock. It writes nothing. */
  async isTaken(): Promise<boolean> {
    for (const name of await this.#others()) if (await this.#isAlive(name)) return true;
    return false;
  }

  /** Whether the folder is new. */
  async #makeFolder(): Promise<boolean> {
    try {
      await mkdir(this.folder);
      return true;
    } catch (error) {
      if (codeOf(error) === 'EEXIST') return false;
      if (codeOf(error) !== 'ENOENT') throw error;
      await mkdir(dirname(this.folder), { recursive: true, mode: 0o700 });
      return this.#makeFolder();
    }
  }

  async #hasRival(): Promise<boolean> {
    for (const name of await this.#others()) {
      if (await this.#isAlive(name)) return true;
      await unlessMissing(unlink(join(this.folder, name)));
    }
    return false;
  }

  async #others(): Promise<string[]> {
    const names = (await unlessMissing(readdir(this.folder))) ?? [];
    return names.filter((name) => name !== this.#name && isHolder(parse(name).name));
  }

  async #isAlive(name: string): Promise<boolean> {
    const [holder = '', leaseMs] = name.split('.');
    if (hasDied(holder)) return false;
    const stats = await unlessMissing(stat(join(this.folder, name)));
    // A time far ahead means that the clock was set back, and must not hold the lock until then.
    return stats !== undefined && Math.abs(Date.now() - stats.mtimeMs) < Number(leaseMs);
  }
}
