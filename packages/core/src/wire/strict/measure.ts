import { asObject, type JsonSchema, refTarget, type SubSchema } from '../../schema/json-schema';

/** What the vendors count in a strict schema. */
export interface Size {
  fields: number;
  optionalFields: number;
  unions: number;
  levels: number;
  enumValues: number;
  /** Of field names, definition names and enum values. */
  characters: number;
  /** Of the longest enum that has over 250 values. */
  longEnumCharacters: number;
}

const lengthOf = (values: unknown[]) => values.reduce<number>((n, v) => n + String(v).length, 0);

function childrenOf({ properties = {}, anyOf = [], items }: JsonSchema): JsonSchema[] {
  return [...Object.values(properties), ...anyOf, ...(items ? [items] : [])].map(asObject);
}

export function measure(root: JsonSchema): Size {
  const definitions = root.$defs ?? {};
  const size: Size = {
    fields: 0,
    optionalFields: 0,
    unions: 0,
    levels: levelsOf(root),
    enumValues: 0,
    characters: lengthOf(Object.keys(definitions)),
    longEnumCharacters: 0,
  };
  const count = (schema: JsonSchema) => {
    const [names, values] = [Object.keys(schema.properties ?? {}), schema.enum ?? []];
    size.fields += names.length;
    size.optionalFields += names.length - (schema.required?.length ?? 0);
    size.unions += Number(schema.anyOf !== undefined || Array.isArray(schema.type));
    size.enumValues += values.length;
    size.characters += lengthOf(names) + lengthOf(values);
    if (values.length > 250) {
      size.longEnumCharacters = Math.max(size.longEnumCharacters, lengthOf(values));
    }
    childrenOf(schema).forEach(count);
  };
  [root, ...Object.values(definitions).map(asObject)].forEach(count);
  return size;
}

/** How deep objects nest, through references. A cycle counts once. */
function levelsOf(root: JsonSchema): number {
  const known = new Map<SubSchema, number>();
  const visit = (schema: JsonSchema): number => {
    if (!known.has(schema)) {
      known.set(schema, 0);
      const target = refTarget(schema, root.$defs ?? {});
      const below = target ? [asObject(target)] : childrenOf(schema);
      const deepest = below.reduce((most, child) => Math.max(most, visit(child)), 0);
      known.set(schema, deepest + (schema.properties ? 1 : 0));
    }
    return known.get(schema) ?? 0;
  };
  return visit(root);
}
