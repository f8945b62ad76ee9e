import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Public data that lives outside the repository. Only `npm run test:corpus` reads it. */
export const CORPUS = resolve(process.env.TOOLWRIGHT_CORPUS ?? '../shared/corpus');

export function readJsonLines(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

export const readCorpus = (file) => readJsonLines(join(CORPUS, file));

/** Prints a measured figure without Jest's framing. */
export function report(line) {
  process.stdout.write(`${line}\n`);
}
