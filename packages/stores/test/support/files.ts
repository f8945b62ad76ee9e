import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { newDirectory } from './places';

export const VERSION_1 = join(__dirname, '../fixtures/v1');

export function copyOfVersion1() {
  const place = newDirectory();
  cpSync(VERSION_1, place.directory, { recursive: true });
  return place;
}

export function fileOf({ directory }, prefix) {
  return join(
    directory,
    readdirSync(directory).find((name) => name.startsWith(prefix)),
  );
}

/** Everything under a folder that a write would change. */
export function stateOf(folder) {
  return ['.', ...readdirSync(folder, { recursive: true })].map((name) => {
    const path = join(folder, name);
    const stats = statSync(path);
    return [name, stats.mtimeMs, stats.isFile() && readFileSync(path, 'latin1')];
  });
}
