import { isRecord, mapValues } from '../../support/objects';
import { type JsonSchema, mapSubschemas, SchemaFault } from '../json-schema';
import { normalizeSchema } from '../normalize';
import type { DtoField } from './metadata';
import { enumValues, oneOf, translate } from './rules';
import type { ApiProperty } from './swagger';
import type { DtoClass } from './transformer';

/** The classes that `@Type` converts to, by the JSON that they are made from. */
export const CONVERSIONS = new Map<unknown, JsonSchema>([
  [String, { type: 'string' }],
  [Number, { type: 'number' }],
  [Boolean, { type: 'boolean' }],
  [Date, { type: 'string', format: 'date-time' }],
  [Object, { type: 'object' }],
]);

const JSON_TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'];
const OF_LIST = ['minItems', 'maxItems', 'uniqueItems'];
const OF_VALUE = (
  'format pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum ' +
  'multipleOf minProperties maxProperties properties additionalProperties oneOf anyOf allOf'
).split(' ');

type ClassSchema = (type: DtoClass) => JsonSchema;

/** What Swagger and TypeScript say of a field. Unlike its rules, nothing holds them to the truth. */
export function describedSchema({ api = {}, designType }: DtoField, ofClass: ClassSchema) {
  const type = unwrap(api.type ?? designType);
  const schema = typeSchema(type, ofClass);
  const own = keywordsOf(api, OF_VALUE);
  const values = typeof api.enum === 'function' ? (api.enum as () => unknown)() : api.enum;
  if (Array.isArray(values) && values.length > 0) Object.assign(own, oneOf(values));
  if (isRecord(values)) Object.assign(own, oneOf(enumValues(values)));
  if (schema.type === 'integer' && own.type === 'number') own.type = 'integer';

  const isDeclaredList = api.isArray === true || (designType === Array && !api.enum && !api.type);
  if (schema.type !== 'array' && !isDeclaredList) return { ...schema, ...own };
  const element = schema.type === 'array' ? (schema.items as JsonSchema | undefined) : schema;
  const items = { ...element, ...literal(api.items), ...own };
  return { type: 'array', ...keywordsOf(api, OF_LIST), items } as JsonSchema;
}

/** Swagger takes `() => Class` for a class, and so does its plugin. */
function unwrap(type: unknown): unknown {
  const isThunk = typeof type === 'function' && (type.name === 'type' || !type.prototype);
  return isThunk ? (type as () => unknown)() : type;
}

function typeSchema(type: unknown, ofClass: ClassSchema): JsonSchema {
  if (Array.isArray(type)) return { type: 'array', items: typeSchema(type[0], ofClass) };
  if (type === Array || type === Set) return { type: 'array' };
  if (typeof type === 'string') return JSON_TYPES.includes(type) ? { type } : {};
  // TypeScript writes `Object` for a union and for `any` too.
  if (typeof type !== 'function' || type === Object) return {};
  return CONVERSIONS.get(type) ?? ofClass(type as DtoClass);
}

function keywordsOf(api: ApiProperty, names: string[]): JsonSchema {
  return literal(Object.fromEntries(names.map((name) => [name, api[name]])));
}

/** Schema that was written by hand. One that is malformed is left out, as it only describes. */
function literal(source: unknown): JsonSchema {
  if (!isRecord(source)) return {};
  try {
    return normalizeSchema(withoutSwaggerisms(source)).root as JsonSchema;
  } catch (error) {
    if (error instanceof SchemaFault || error instanceof TypeError) return {};
    throw error;
  }
}

/** A `$ref` points into the OpenAPI document, and a type may be a class. */
function withoutSwaggerisms({ $ref: _, ...source }: JsonSchema): JsonSchema {
  const written = Object.entries(source).filter(([, value]) => value !== undefined);
  const schema = mapValues(Object.fromEntries(written), (value, keyword) =>
    keyword === 'type' && typeof value === 'function' ? CONVERSIONS.get(value)?.type : value,
  );
  const { oneOf: branches, ...rest } = mapSubschemas(schema, (child) =>
    isRecord(child) ? withoutSwaggerisms(child) : child,
  );
  return branches ? { ...rest, anyOf: branches } : rest;
}

const family = ({ type }: JsonSchema) => (type === 'integer' ? 'number' : type);

/** Adds what is described to what is checked, unless the two disagree on the type. */
export function refine(checked: JsonSchema, described: JsonSchema): JsonSchema {
  if (checked.$ref ?? checked.anyOf ?? checked.properties) return checked;
  if (checked.type !== undefined && family(checked) !== family(described)) {
    const isCompatible = described.type === undefined && !isTyped(described);
    if (!isCompatible && !(checked.type === 'object' && described.$ref)) return checked;
  }
  const schema = { ...described, ...checked };
  if (described.type === 'integer') schema.type = 'integer';
  if (isRecord(checked.items) && isRecord(described.items)) {
    schema.items = refine(checked.items, described.items);
  }
  return schema;
}

export const isTyped = (schema: JsonSchema) =>
  ['type', 'enum', 'const', '$ref', 'anyOf', 'allOf'].some((keyword) => keyword in schema);

/** What a `@Transform` takes, if Swagger says that it is not what it gives. */
export function transformInputOf(field: DtoField): JsonSchema | undefined {
  const { api, rules } = field;
  if (!field.isTransformed) return undefined;
  const describe = (of: DtoField) => describedSchema(of, () => ({ type: 'object' }));
  const gives = rules.some((rule) => rule.each)
    ? 'array'
    : (family(translate(rules)) ?? family(describe({ ...field, api: undefined })));
  const takes = describe(field);
  const isStated =
    api?.enum !== undefined || unwrap(api?.type ?? field.designType) !== field.designType;
  if (isStated && takes.type !== undefined && family(takes) !== gives) return takes;
  return undefined;
}

/** Swagger's words about a field that constrain nothing. */
export function annotationsOf({ api = {} }: DtoField): JsonSchema {
  const { example, examples, deprecated, title } = api;
  const named = isRecord(examples) ? Object.values(examples) : undefined;
  const listed = named?.map((one) => (isRecord(one) && 'value' in one ? one.value : one));
  const all = listed ?? examples ?? (example === undefined ? undefined : [example]);
  return literal({ title, deprecated, default: api.default, examples: all });
}
