import {
  asObject,
  branchesOf,
  conjunctsOf,
  type Definitions,
  type JsonSchema,
  jsonTypeOf,
  type SubSchema,
} from '../../schema/json-schema';
import { getOwn } from '../../support/objects';
import { mergeConjuncts } from './merge';

/** Arrays nested deeper than this, as in a recursive type, are assumed to be alike. */
const MAX_NESTING = 4;

/**
 * Whether a value of one branch, with nulls for its absent fields, might be read as another
 * branch. Those nulls would then reach the tool.
 */
export function isAmbiguous(branches: SubSchema[], definitions: Definitions): boolean {
  const alternatives = (schema: SubSchema): JsonSchema[] => {
    const merged = mergeConjuncts(schema, definitions);
    return [merged, ...(branchesOf(merged) ?? []).flatMap(alternatives)];
  };

  const mayPassFor = (ours: JsonSchema[], theirs: JsonSchema[], nesting: number): boolean =>
    ours.some((one) =>
      theirs.some((other) => {
        if (one.properties && other.properties && !differ(one, other, definitions)) {
          return hasOptionalField(one, definitions);
        }
        if (!one.items || !other.items || !hasOptionalField(one, definitions)) return false;
        if (nesting >= MAX_NESTING) return true;
        return mayPassFor(alternatives(one.items), alternatives(other.items), nesting + 1);
      }),
    );

  const all = branches.map(alternatives);
  return all.some((ours) => all.some((theirs) => ours !== theirs && mayPassFor(ours, theirs, 0)));
}

/** Allowed values of several types, as a union with one branch for each type. */
export function enumsByType(values: unknown[]): JsonSchema {
  const branch = (type: string): JsonSchema =>
    type === 'null' ? { type } : { type, enum: values.filter((one) => jsonTypeOf(one) === type) };
  return { anyOf: [...new Set(values.map(jsonTypeOf))].map(branch) };
}

/** Whether `other` requires a field that `one` never sends, or sends with another tag. */
function differ(one: JsonSchema, other: JsonSchema, definitions: Definitions): boolean {
  return (other.required ?? []).some((name) => {
    const own = getOwn(one.properties, name);
    if (own === undefined) return true;
    const [ours, theirs] = [own, getOwn(other.properties, name) ?? true].map((field) => {
      const schema = mergeConjuncts(field, definitions);
      return 'const' in schema ? [schema.const] : schema.enum;
    });
    return ours && theirs && !ours.some((literal) => theirs.includes(literal));
  });
}

function hasOptionalField(root: SubSchema, definitions: Definitions): boolean {
  const reached = new Set([root]);
  for (const next of reached) {
    const schema = asObject(next);
    const { properties = {}, required = [], items = true } = schema;
    if (Object.keys(properties).some((name) => !required.includes(name))) return true;
    const parts = [...conjunctsOf(schema, definitions), ...(branchesOf(schema) ?? [])];
    for (const part of [...parts, ...Object.values(properties), items]) reached.add(part);
  }
  return false;
}
