import { isRecord, preview } from '../../core/src';

/** A misspelt option would be ignored, and a server with no `authenticate` is open to all. */
export function requireKnownOptions(caller: string, options: unknown, known: string[]): void {
  if (!isRecord(options)) {
    throw new TypeError(`${caller} takes an object of options, but got ${preview(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`${caller} has no option "${unknown}". Use ${known.join(', ')}.`);
}
