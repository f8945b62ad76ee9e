import { isRecord, toArray } from '../support/objects';
import {
  asObject,
  branchesOf,
  conjunctsOf,
  type Definitions,
  type JsonSchema,
  type ObjectSchema,
  refTarget,
  type SubSchema,
} from './json-schema';
import type { NormalSchema } from './normalize';

/** The field that carries a root that is not an object, since models only take objects. */
export const WRAPPER_FIELD = 'input';

export type RootShape = { kind: 'none' | 'object' | 'value' } | { kind: 'tuple'; length: number };

export const NO_PARAMS: JsonSchema = Object.freeze({
  type: 'object',
  properties: Object.freeze({}),
  additionalProperties: false,
});

const VALUE_KEYWORDS = ['enum', 'const', 'items', 'prefixItems'];

/** `untypedIsObject` settles a schema that says nothing: `{}` in JSON Schema, or `Type.Any()`. */
export function shapeOf({ root, definitions }: NormalSchema, untypedIsObject: boolean): RootShape {
  const schema = inlineReference(root, definitions);
  if (schema.type === 'null') return { kind: 'none' };
  if (schema.type === 'array' || schema.type === undefined) {
    if (schema.prefixItems) return { kind: 'tuple', length: schema.prefixItems.length };
    if (schema.maxItems === 0) return { kind: 'tuple', length: 0 };
  }
  return { kind: isObjectRoot(schema, definitions, untypedIsObject) ? 'object' : 'value' };
}

function isObjectRoot(schema: JsonSchema, definitions: Definitions, untyped: boolean): boolean {
  if (schema.type !== undefined && toArray(schema.type).join() !== 'object') return false;
  if (Object.keys(schema.properties ?? {}).length > 0) return true;
  if (branchesOf(schema) || VALUE_KEYWORDS.some((keyword) => keyword in schema)) return false;
  const parts = conjunctsOf(schema, definitions);
  if (parts.length > 0) return parts.every((p) => isObjectRoot(asObject(p), definitions, true));
  return schema.type !== undefined || schema.properties !== undefined || untyped;
}

export function inlineReference(root: SubSchema, definitions: Definitions): JsonSchema {
  const schema = asObject(root);
  const target = refTarget(schema, definitions);
  const { $ref: _, ...siblings } = schema;
  if (target === undefined) return schema;
  const constrains = Object.keys(siblings).some((key) => !/^(description|title|type)$/.test(key));
  if (constrains) return { ...siblings, allOf: [target, ...(schema.allOf ?? [])] };
  return { ...inlineReference(target, definitions), ...siblings };
}

/** The schema that a call's arguments are checked against: always that of an object. */
export function argumentsSchema(root: SubSchema, shape: RootShape): SubSchema {
  if (shape.kind === 'none') return NO_PARAMS;
  if (shape.kind === 'object') return root;
  const properties = { [WRAPPER_FIELD]: root };
  return { type: 'object', properties, required: [WRAPPER_FIELD], additionalProperties: false };
}

/** The same schema as a document that stands alone. */
export function toDocument(schema: SubSchema, definitions: Definitions): ObjectSchema {
  const root = inlineReference(schema, definitions);
  const document: ObjectSchema = { ...root, type: 'object', properties: root.properties ?? {} };
  if (Object.keys(definitions).length > 0) document.$defs = definitions;
  return document;
}

/** The names of an object schema's fields, wherever they are declared. */
export function fieldNames(schema: SubSchema, definitions: Definitions): string[] {
  if (!isRecord(schema)) return [];
  const parts = [...conjunctsOf(schema, definitions), ...(branchesOf(schema) ?? [])];
  return Object.keys(schema.properties ?? {}).concat(
    ...parts.map((p) => fieldNames(p, definitions)),
  );
}
