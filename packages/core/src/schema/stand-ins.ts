import { getOwn } from '../support/objects';
import type { JsonSchema } from './json-schema';
import { upgradeKeywords } from './upgrade';

/** The JSON that stands for what JSON cannot carry. */
export const STAND_INS: Record<string, JsonSchema> = {
  date: { type: 'string', format: 'date-time' },
  bigint: { type: 'string', pattern: '^-?[0-9]+$' },
};

export function isStandIn({ format, pattern }: JsonSchema): boolean {
  return Object.values(STAND_INS).some((one) => one.format === format && one.pattern === pattern);
}

/** Also respells TypeBox's `Date` and `BigInt` as the text that a result shows for them. */
export function withStandIns(source: Record<string, unknown>): Record<string, unknown> {
  const { type, description } = source;
  const standIn = getOwn(STAND_INS, type === 'Date' ? 'date' : type === 'bigint' ? type : '');
  return standIn ? { ...standIn, description } : upgradeKeywords(source);
}
