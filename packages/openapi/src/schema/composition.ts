import { isRecord } from '../../../core/src';
import type { Part } from '../document/part';
import { OpenApiError } from '../errors';

export const COMBINATORS = ['allOf', 'anyOf', 'oneOf'];

const MAX_STEPS = 200;

/** A schema and all that describe the same value through `$ref` and the given combinators. */
export function composition(schema: Part, combinators = COMBINATORS): Part[] {
  // A Map visits what is added during iteration, and visits nothing twice.
  const found = new Map([[schema.value, { part: schema, steps: 0 }]]);
  for (const { part, steps } of found.values()) {
    if (!isRecord(part.value)) continue;
    if (steps > MAX_STEPS) {
      const problem = `it is built from other schemas through more than ${MAX_STEPS} steps`;
      throw new OpenApiError('too_large', schema.place, problem);
    }
    const members = combinators.flatMap((keyword) => part.get(keyword).items());
    for (const next of [part.target(), ...members]) {
      if (next && !found.has(next.value)) found.set(next.value, { part: next, steps: steps + 1 });
    }
  }
  return Array.from(found.values(), ({ part }) => part).filter((part) => isRecord(part.value));
}

/** The fields of an object schema, wherever they are declared. */
export function fieldsOf(schema: Part, combinators = COMBINATORS): Map<string, Part> {
  const parts = composition(schema, combinators).reverse();
  return new Map(parts.flatMap((part) => part.get('properties').entries()));
}

export function isReadOnly(schema: Part): boolean {
  return composition(schema, ['allOf']).some((part) => part.get('readOnly').value === true);
}

export function leadsTo(schema: Part, goal: unknown, combinators = COMBINATORS): boolean {
  return composition(schema, combinators).some((part) => part.value === goal);
}

/** What a schema says of a value without the members that lead back to `owner`. */
export function withoutLoop(schema: Part, owner: unknown): Part {
  const { $ref, allOf, anyOf, oneOf, ...own } = schema.record();
  const members = schema.get('allOf').items();
  const kept = members.filter((member) => !leadsTo(member, owner));
  return schema.withValue({ ...own, allOf: kept.map((member) => member.value) });
}
