import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The version of a library that tests load here. `npm run test:oldest` puts in other ones. */
export function versionOf(name) {
  const files = require.resolve.paths(name).map((folder) => join(folder, name, 'package.json'));
  return JSON.parse(readFileSync(files.find(existsSync), 'utf8')).version;
}

export const isAtLeast = (name, version) =>
  versionOf(name).localeCompare(version, 'en', { numeric: true }) >= 0;

/** `it`, for a test of something that the library has only from `version` on. */
export const since = (name, version) => (isAtLeast(name, version) ? it : it.skip);
