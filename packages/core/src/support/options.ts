import type { Logger } from './logger';
import { isRecord } from './objects';
import { nearestName } from './suggest';
import { preview } from './text';

/** The longest delay that a timer can hold. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Checks a numeric option. `Infinity` is allowed, and means no limit. */
export function requireCount(option: string, value: number, minimum = 1): number {
  if ((Number.isInteger(value) || value === Infinity) && value >= minimum) return value;
  const got = typeof value === 'number' ? value : preview(value);
  throw new RangeError(`${option} must be a whole number of ${minimum} or more, but got ${got}.`);
}

export function unknownNames(names: readonly string[], known: readonly string[]): string[] {
  return names.filter((name) => !known.includes(name));
}

export function unknownOptions(options: unknown, known: readonly string[]): string[] {
  return unknownNames(Object.keys(Object(options) as object), known);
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
  const [unknown] = unknownOptions(options, known);
  if (unknown === undefined) return;
  throw new TypeError(`${caller} has no option "${unknown}". Use ${known.join(', ')}.`);
}

/** For options that have always let unknown names pass, where a throw would stop a program. */
export function warnOfUnknownOptions(
  caller: string,
  options: unknown,
  known: readonly string[],
  logger: Logger = console,
): void {
  for (const name of unknownOptions(options, known)) {
    logger.warn(
      `${caller} has no option "${name}", and ignores it. ` +
        `Did you mean ${nearestName(name, known)}? Its options are ${known.join(', ')}.`,
    );
  }
}
