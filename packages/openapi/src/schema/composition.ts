import { isRecord } from '../../../core/src';
import type { Part } from '../document/part';

export const COMBINATORS = ['allOf', 'anyOf', 'oneOf'];

/** A schema and all that describe the same value through `$ref` and the given combinators. */
export function composition(schema: Part, combinators = COMBINATORS): Part[] {
  // A Map visits what is added during iteration, and visits nothing twice.
  const parts = new Map([[schema.value, schema]]);
  for (const part of parts.values()) {
    if (!isRecord(part.value)) continue;
    const members = combinators.flatMap((keyword) => part.get(keyword).items());
    for (const next of [part.target(), ...members]) {
      if (next && !parts.has(next.value)) parts.set(next.value, next);
    }
  }
  return [...parts.values()].filter((part) => isRecord(part.value));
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
