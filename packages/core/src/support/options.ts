import { isRecord } from './objects';
import { preview } from './text';

/** Checks a numeric option. `Infinity` is allowed, and means no limit. */
export function requireCount(option: string, value: number, minimum = 1): number {
  if ((Number.isInteger(value) || value === Infinity) && value >= minimum) return value;
  const got = typeof value === 'number' ? value : preview(value);
  throw new RangeError(`${option} must be a whole number of ${minimum} or more, but got ${got}.`);
}

/** A misspelt option would be ignored, and it may be the one that holds a guard. */
export function requireKnownOptions(
  caller: string,
  options: unknown,
  known: readonly string[],
): void {
  if (!isRecord(options)) {
    throw new TypeError(`${caller} takes an object of options, but got ${preview(options)}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new TypeError(`${caller} has no option "${unknown}". Use ${known.join(', ')}.`);
}
