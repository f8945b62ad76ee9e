import {
  asObject,
  conjunctsOf,
  type Definitions,
  type JsonSchema,
  type SubSchema,
} from '../../schema/json-schema';
import { getOwn, setOwn, toArray } from '../../support/objects';

/**
 * One schema in place of a reference and an `allOf`. Where two parts set the same bound the first
 * is kept, which can only admit more; validation uses the original.
 */
export function mergeConjuncts(schema: SubSchema, definitions: Definitions): JsonSchema {
  const { $ref: _, allOf, ...own } = asObject(schema);
  return conjunctsOf(asObject(schema), definitions)
    .map((part) => mergeConjuncts(part, definitions))
    .reduce(mergeTwo, own);
}

function mergeTwo(first: JsonSchema, second: JsonSchema): JsonSchema {
  const merged = { ...second, ...first };
  if (first.type && second.type) {
    const common = toArray(first.type).filter((type) => toArray(second.type).includes(type));
    if (common.length > 0) merged.type = common.length === 1 ? common[0] : common;
  }
  if (first.required && second.required) {
    merged.required = [...new Set([...first.required, ...second.required])];
  }
  if (first.items && second.items) merged.items = { allOf: [first.items, second.items] };
  if (first.properties && second.properties) {
    merged.properties = { ...first.properties };
    for (const [name, field] of Object.entries(second.properties)) {
      const rival = getOwn(first.properties, name);
      setOwn(merged.properties, name, rival === undefined ? field : { allOf: [rival, field] });
    }
  }
  // The second union moves into each branch of the first, or its fields would be lost.
  const [outer, inner] = [first.anyOf ?? first.oneOf, second.anyOf ?? second.oneOf];
  if (outer && inner) {
    delete merged.oneOf;
    merged.anyOf = outer.map((branch) => ({ allOf: [branch, { anyOf: inner }] }));
  }
  return merged;
}
