// What Ajv and the interpreter share, so that they give the same verdicts.
import type { Format } from 'ajv/dist/core';
import { lazy } from '../../support/lazy';
import { canonicalJson, getOwn } from '../../support/objects';
import type { JsonSchema } from '../json-schema';
import type { Test } from './check';

/** The decimal places to which a quotient must be whole, so that 19.99 is a multiple of 0.01. */
export const MULTIPLE_OF_PRECISION = 9;

/** Such as `constructor`, which every object seems to have. */
export const INHERITED_NAMES = Object.getOwnPropertyNames(Object.prototype);

export const REPEATED_ITEM = 'must have no repeated item';

const loadFormats = lazy((): Record<string, Format> => ({
  ...(require('ajv-formats/dist/formats') as typeof import('ajv-formats/dist/formats')).fullFormats,
  // Ajv's pattern for it takes quadratic time, and refuses addresses on a private network.
  url: (text: string) => URL.canParse(text),
  // For imported schemas: only what no server would take is refused.
  'any-uri': /^[a-z][a-z\d+.-]*:/i,
  'any-uri-reference': /^[^\0\r\n]*$/,
  'any-email': /^[^@]+@./,
  'any-uuid': /^(urn:uuid:)?\{?(-?[\da-f]){32}\}?$/i,
}));

export function formatNamed(name: string): Format | undefined {
  return getOwn(loadFormats(), name);
}

/** Both libraries' own `uniqueItems` cost more than this on a long list of objects. */
export function areUnique(items: unknown[]): boolean {
  return new Set(items.map(canonicalJson)).size === items.length;
}

export const isComposite = (value: unknown) => typeof value === 'object' && value !== null;

/** Ajv's own comparison calls a field named `toString`, and TypeBox's finds `{ length: 0 }` is `[]`. */
export function literalTests(schema: JsonSchema): Test[] {
  const lists = [schema.enum, schema.const === undefined ? undefined : [schema.const]];
  return lists.filter((list) => list !== undefined).map(memberTest);
}

function memberTest(members: unknown[]): Test {
  const scalars = new Set(members);
  const composites = new Set(members.filter(isComposite).map(canonicalJson));
  return (value) =>
    isComposite(value)
      ? composites.size > 0 && composites.has(canonicalJson(value))
      : scalars.has(value);
}
