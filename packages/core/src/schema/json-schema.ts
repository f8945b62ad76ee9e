import { getOwn, isRecord, mapValues } from '../support/objects';
import type { JsonSchema, ObjectSchema, SubSchema } from '../types/json-schema';

export type { JsonSchema, ObjectSchema, SubSchema };

/** Every `$ref` of a normalised schema is this prefix and a plain name. */
export const DEFS = '#/$defs/';

export type Definitions = Record<string, SubSchema>;

const holding = (shape: 'one' | 'list' | 'map', keywords: string) =>
  keywords.split(' ').map((keyword) => [keyword, shape] as const);

/** The keywords whose values are schemas, and how each holds them. */
export const SUBSCHEMA_KEYWORDS = new Map([
  ...holding('one', 'items contains additionalProperties propertyNames not if then else'),
  ...holding('one', 'unevaluatedItems unevaluatedProperties'),
  ...holding('list', 'prefixItems anyOf oneOf allOf'),
  ...holding('map', 'properties patternProperties dependentSchemas $defs'),
]);

/** A copy of `schema` with each direct subschema changed. `path` is a JSON Pointer from it. */
export function mapSubschemas(
  schema: JsonSchema,
  change: (child: SubSchema, path: string) => SubSchema,
): JsonSchema {
  return mapValues(schema, (value, keyword) => {
    const at = (child: SubSchema, key: string | number) =>
      change(child, `/${keyword}${pointerTo(key)}`);
    switch (SUBSCHEMA_KEYWORDS.get(keyword)) {
      case 'one':
        return change(value as SubSchema, `/${keyword}`);
      case 'list':
        return (value as SubSchema[]).map(at);
      case 'map':
        return mapValues(value as Definitions, at);
      default:
        return value;
    }
  });
}

/** Whether `schema`, or any schema inside it, passes the test. It copies nothing. */
export function someSchema(schema: SubSchema, test: (schema: JsonSchema) => boolean): boolean {
  if (typeof schema === 'boolean') return false;
  for (const keyword in schema) {
    const holds = SUBSCHEMA_KEYWORDS.get(keyword);
    if (holds === undefined) continue;
    const children = holds === 'one' ? [schema[keyword]] : Object.values(schema[keyword] as object);
    if (children.some((child: SubSchema) => someSchema(child, test))) return true;
  }
  return test(schema);
}

/** Whether the subschema at this path applies to its parent's value, and not to a part of it. */
export function appliesInPlace(path: string): boolean {
  return /^\/(allOf|anyOf|oneOf|not|if|then|else|dependentSchemas)(\/|$)/.test(path);
}

export function pointerTo(key: string | number): string {
  if (typeof key === 'number' || !/[~/]/.test(key)) return `/${key}`;
  return `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

/** The keys in the JSON Pointer of a `$ref`. A `%` that begins no escape stays as it is. */
export function keysOfPointer(pointer: string): string[] {
  const decode = (escapes: string) => new URLSearchParams(`key=${escapes}`).get('key') as string;
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replace(/(%[\da-f]{2})+/gi, decode))
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function refTarget(schema: JsonSchema, definitions: Definitions): SubSchema | undefined {
  return schema.$ref === undefined ? undefined : definitions[schema.$ref.slice(DEFS.length)];
}

/** The schemas that apply to the same value as `schema` does, whatever that value is. */
export function conjunctsOf(schema: JsonSchema, definitions: Definitions): SubSchema[] {
  const target = refTarget(schema, definitions);
  return target === undefined ? (schema.allOf ?? []) : [target, ...(schema.allOf ?? [])];
}

export function branchesOf(schema: JsonSchema): SubSchema[] | undefined {
  return schema.anyOf ?? schema.oneOf;
}

/** The schema of one field or item of a value, if `schema` itself gives one. */
export function childSchema(schema: JsonSchema, key: string | number): SubSchema | undefined {
  if (typeof key === 'number') return schema.prefixItems?.[key] ?? schema.items;
  const declared = getOwn(schema.properties, key);
  if (declared !== undefined) return declared;
  for (const [pattern, child] of Object.entries(schema.patternProperties ?? {})) {
    if (compilePattern(pattern).test(key)) return child;
  }
  return schema.additionalProperties;
}

/** Real schemas hold patterns, such as `\-`, that only the older syntax allows. */
export function compilePattern(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}

export function jsonTypeOf(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function asObject(schema: SubSchema | undefined): JsonSchema {
  if (isRecord(schema)) return schema;
  return schema === false ? { not: {} } : {};
}

/** Says what is wrong with a schema. Loading turns it into an `invalid_schema` error. */
export class SchemaFault extends Error {}
