import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** A path in the user's cache, outside the repository. */
export const inCache = (...parts) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'toolwright', ...parts);

/** Gives `path`, after filling it from `make()` if need be. It is there whole or not at all. */
export async function cachedFile(path, make) {
  if (existsSync(path)) return path;
  const content = await make();
  const partial = `${path}.${process.pid}.partial`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    await writeFile(partial, content);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
  return path;
}
