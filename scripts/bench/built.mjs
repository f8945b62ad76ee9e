import { createRequire } from 'node:module';
import { resolve } from 'node:path';

export const require = createRequire(import.meta.url);

/** Loads an entry of the built package: from `dist`, or from the folder in TOOLWRIGHT_DIST. */
export function built(entry = '.') {
  const file = require('../../package.json').exports[entry].default.replace('./dist/', '');
  return require(resolve(process.env.TOOLWRIGHT_DIST ?? 'dist', file));
}
