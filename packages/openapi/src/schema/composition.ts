import { isRecord } from '../../../core/src';
import type { Part } from '../document/part';
import { isAtLeast31 } from '../document/version';
import { OpenApiError } from '../errors';

export const COMBINATORS = ['allOf', 'anyOf', 'oneOf'];

const MAX_STEPS = 200;

/** What still counts beside such a `$ref`. Authors mean these, and none refuses a value. */
const KEPT_BESIDE_REFERENCE = ['$ref', 'description', 'default', 'nullable', 'x-nullable'];

/** Before 3.1, the keywords beside a `$ref` are ignored. */
export function inEffect(schema: Part): Part {
  const { value } = schema;
  if (!isRecord(value) || value.$ref === undefined) return schema;
  const kept = Object.entries(value).filter(([key]) => KEPT_BESIDE_REFERENCE.includes(key));
  const isWhole = kept.length === Object.keys(value).length || isAtLeast31(schema);
  return isWhole ? schema : schema.withValue(Object.fromEntries(kept));
}

/** A schema and all that describe the same value through `$ref` and the given combinators. */
export function composition(schema: Part, combinators = COMBINATORS): Part[] {
  return [...walk(schema, combinators).values()]
    .map(({ part }) => part)
    .filter((part) => isRecord(part.value));
}

/** Whether `record` can read it. Inside a schema, a slip is no reason to refuse the document. */
export function isMap({ value, exists }: Part): boolean {
  return !exists || isRecord(value) || (Array.isArray(value) && value.length === 0);
}

function membersOf(schema: Part, combinator: string): Part[] {
  const list = schema.get(combinator);
  return Array.isArray(list.value) ? list.items() : [];
}

function walk(schema: Part, combinators: string[]) {
  // A Map visits what is added during iteration, and visits nothing twice.
  const found = new Map([[schema.value, { part: inEffect(schema), steps: 0 }]]);
  for (const { part, steps } of found.values()) {
    if (!isRecord(part.value)) continue;
    if (steps > MAX_STEPS) {
      const problem = `it is built from other schemas through more than ${MAX_STEPS} steps`;
      throw new OpenApiError('too_large', schema.place, problem);
    }
    const members = combinators.flatMap((keyword) => membersOf(part, keyword));
    for (const next of [part.target(), ...members]) {
      if (!next || found.has(next.value)) continue;
      found.set(next.value, { part: inEffect(next), steps: steps + 1 });
    }
  }
  return found;
}

/** The fields of an object schema, wherever they are declared. */
export function fieldsOf(schema: Part, combinators = COMBINATORS): Map<string, Part> {
  const parts = composition(schema, combinators).reverse();
  const maps = parts.map((part) => part.get('properties')).filter(isMap);
  return new Map(maps.flatMap((fields) => fields.entries()));
}

export function isMarked(schema: Part, mark: string): boolean {
  return composition(schema, ['allOf']).some((part) => part.get(mark).value === true);
}

export function leadsTo(schema: Part, goal: unknown, combinators = COMBINATORS): boolean {
  return isRecord(goal) && walk(schema, combinators).has(goal);
}

/** What a schema says of a value without the members that lead back to `owner`. */
export function withoutLoop(source: Part, owner: unknown): Part {
  const schema = inEffect(source);
  const { $ref, allOf, anyOf, oneOf, ...own } = schema.record();
  const members = membersOf(schema, 'allOf');
  const kept = members.filter((member) => !leadsTo(member, owner));
  return schema.withValue({ ...own, allOf: kept.map((member) => member.value) });
}
