import { preview } from './text';

/** Checks a numeric option. `Infinity` is allowed, and means no limit. */
export function requireCount(option: string, value: number, minimum = 1): number {
  if ((Number.isInteger(value) || value === Infinity) && value >= minimum) return value;
  const got = typeof value === 'number' ? value : preview(value);
  throw new RangeError(`${option} must be a whole number of ${minimum} or more, but got ${got}.`);
}
