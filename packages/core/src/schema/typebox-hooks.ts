import { abandon, isThenable } from '../support/maybe-async';
import type { JsonSchema } from './json-schema';

export interface Refinement {
  check(value: unknown): boolean;
  error?(value: unknown): string;
}

/** The parts of a TypeBox type that are code, and so cannot be said in JSON Schema. */
export interface Hooks {
  refinements?: Refinement[];
  decode?: (value: unknown) => unknown;
  encode?: (value: unknown) => unknown;
}

const KIND = Symbol.for('TypeBox.Kind');
const TRANSFORM = Symbol.for('TypeBox.Transform');

/** The hidden keys of both TypeBoxes. Reading them by shape works for any installed copy. */
interface HiddenKeys {
  '~kind'?: string;
  '~refine'?: Refinement[];
  '~codec'?: Pick<Hooks, 'decode' | 'encode'>;
  [KIND]?: string;
  [TRANSFORM]?: { Decode: Hooks['decode']; Encode: Hooks['encode'] };
}

export function passes(refinement: Refinement, value: unknown): boolean {
  const verdict = refinement.check(value);
  if (!isThenable<unknown>(verdict)) return verdict;
  abandon(verdict);
  throw new TypeError('A TypeBox refinement must be synchronous, but one gave a promise.');
}

export function isTypeBox(schema: object): boolean {
  return KIND in schema || '~kind' in schema;
}

export function readHooks(source: HiddenKeys): Hooks | undefined {
  const refinements = source['~refine'];
  const decode = source['~codec']?.decode ?? source[TRANSFORM]?.Decode;
  const encode = source['~codec']?.encode ?? source[TRANSFORM]?.Encode;
  return refinements || decode ? { refinements, decode, encode } : undefined;
}

/** Hooks by normalised schema, kept aside so that the schema itself stays plain JSON. */
export const hooksOf = new WeakMap<JsonSchema, Hooks>();
