import { mapValues } from '../../support/objects';
import { enumValues, matching, oneOf } from '../dto/rules';
import { DEFS, type JsonSchema } from '../json-schema';
import { STAND_INS } from '../stand-ins';
import type { Annotate, Handling } from './coercion';

interface Check {
  kind: string;
  value?: number;
  inclusive?: boolean;
  regex?: RegExp;
}

type Size = { value: number } | null | undefined;
type Part =
  'innerType' | 'schema' | 'in' | 'out' | 'type' | 'left' | 'right' | 'catchall' | 'valueType';

/** Zod 3 has no converter of its own, and its definitions no longer change. */
export interface Zod3Schema {
  _def: Record<Part | 'keyType', Zod3Schema> &
    Record<'minLength' | 'maxLength' | 'exactLength', Size> & {
      typeName: string;
      description?: string;
      coerce?: boolean;
      checks: Check[];
      value: unknown;
      values: unknown[] & Record<string, unknown>;
      options: Zod3Schema[];
      items: Zod3Schema[];
      rest: Zod3Schema | null;
      unknownKeys: string;
      effect?: { type: string };
      shape(): Record<string, Zod3Schema>;
      getter(): Zod3Schema;
      defaultValue(): unknown;
    };
}

/** Describes a part in another way, or leaves it to `asInput`. */
export type Describe = (
  def: Zod3Schema['_def'],
  asInput: () => JsonSchema,
  convert: (part: Zod3Schema) => JsonSchema,
) => JsonSchema;

export const uncarried = (type: string) =>
  new Error(`JSON has no ${type}${type in STAND_INS ? `; use z.coerce.${type}()` : ''}`);

const FORMATS: Record<string, string> = {
  email: 'email',
  url: 'uri',
  uuid: 'uuid',
  datetime: 'date-time',
  date: 'date',
  duration: 'duration',
};

/** Describes the input of a schema. */
export function zod3JsonSchema(
  root: Zod3Schema,
  annotate: Annotate,
  describe: Describe = (_, asInput) => asInput(),
): JsonSchema {
  const $defs: Record<string, JsonSchema> = {};
  const names = new Map<Zod3Schema, string>();
  const open = new Set<Zod3Schema>();

  function convert(zod: Zod3Schema): JsonSchema {
    if (open.has(zod) && !names.has(zod)) names.set(zod, `Part${names.size + 1}`);
    if (names.has(zod)) return { $ref: DEFS + names.get(zod) };
    open.add(zod);
    const { description } = zod._def;
    const schema = {
      ...describe(zod._def, () => byType(zod._def), convert),
      ...annotate(handlingOf(zod._def)),
      ...(description !== undefined && { description }),
    };
    open.delete(zod);
    const name = names.get(zod);
    if (name !== undefined) $defs[name] = schema;
    return schema;
  }

  function byType(def: Zod3Schema['_def']): JsonSchema {
    const type = typeOf(def);
    switch (type) {
      case 'string':
        return Object.assign({ type }, ...def.checks.map(stringCheck)) as JsonSchema;
      case 'number':
        return Object.assign({ type }, ...def.checks.map(numberCheck)) as JsonSchema;
      case 'boolean':
      case 'null':
        return { type };
      case 'any':
      case 'unknown':
        return {};
      case 'never':
      case 'undefined':
        return { not: {} };
      case 'literal':
        return { type: def.value === null ? 'null' : typeof def.value, const: def.value };
      case 'enum':
        return oneOf([...def.values]);
      case 'nativeenum':
        return oneOf(enumValues(def.values));
      case 'array': {
        const minItems = (def.exactLength ?? def.minLength)?.value;
        const maxItems = (def.exactLength ?? def.maxLength)?.value;
        return { type, items: convert(def.type), minItems, maxItems };
      }
      case 'tuple': {
        const items = def.rest ? convert(def.rest) : false;
        const prefixItems = def.items.map(convert);
        return { type: 'array', prefixItems, items, minItems: prefixItems.length };
      }
      case 'object':
        return objectSchema(def);
      case 'record': {
        const keys = convert(def.keyType);
        const propertyNames = Object.keys(keys).length > 1 ? keys : undefined;
        return { type: 'object', propertyNames, additionalProperties: convert(def.valueType) };
      }
      case 'union':
      case 'discriminatedunion':
        return { anyOf: def.options.map(convert) };
      case 'intersection':
        return { allOf: [convert(def.left), convert(def.right)] };
      case 'nullable':
        return { anyOf: [convert(def.innerType), { type: 'null' }] };
      case 'default':
        return { ...convert(def.innerType), default: def.defaultValue() };
      case 'effects':
        // `z.preprocess` is Zod 3's usual way to a date.
        if (def.effect?.type === 'preprocess' && def.schema._def.typeName === 'ZodDate') {
          return { ...STAND_INS.date, ...annotate(handlingOf(def.schema._def)) };
        }
        return convert(def.schema);
    }
    const inner = innerOf(def);
    if (inner) return convert(inner);
    if (!def.coerce) throw uncarried(type);
    return { ...STAND_INS[type] };
  }

  function objectSchema(def: Zod3Schema['_def']): JsonSchema {
    const shape = def.shape();
    const hasCatchall = def.catchall._def.typeName !== 'ZodNever';
    const others = def.unknownKeys === 'strict' ? false : undefined;
    return {
      type: 'object',
      properties: mapValues(shape, convert),
      required: Object.entries(shape).flatMap(([key, field]) => (isOmittable(field) ? [] : [key])),
      additionalProperties: hasCatchall ? convert(def.catchall) : others,
    };
  }

  return { ...convert(root), $defs };
}

export const typeOf = (def: Zod3Schema['_def']) => def.typeName.slice('Zod'.length).toLowerCase();

const handlingOf = (def: Zod3Schema['_def']): Handling => ({
  coerces: def.coerce ? typeOf(def) : undefined,
  preprocesses: def.effect?.type === 'preprocess',
  catches: def.typeName === 'ZodCatch',
});

/** What a wrapper wraps. */
function innerOf(def: Zod3Schema['_def']): Zod3Schema | undefined {
  if (def.typeName === 'ZodLazy') return def.getter();
  return def.typeName === 'ZodBranded' ? def.type : (def.innerType ?? def.schema ?? def.in);
}

/** Zod's own `isOptional` would run the application's refinements, and fail on async ones. */
export function isOmittable({ _def: def }: Zod3Schema): boolean {
  if (/^Zod(Optional|Default|Catch|Any|Unknown|Undefined)$/.test(def.typeName)) return true;
  if (def.typeName === 'ZodUnion') return def.options.some(isOmittable);
  const inner = innerOf(def);
  return inner !== undefined && isOmittable(inner);
}

function stringCheck({ kind, value, regex }: Check): JsonSchema {
  if (kind === 'min') return { minLength: value };
  if (kind === 'max') return { maxLength: value };
  if (kind === 'length') return { minLength: value, maxLength: value };
  if (regex) return matching(regex);
  return kind in FORMATS ? { format: FORMATS[kind] } : {};
}

function numberCheck({ kind, value, inclusive }: Check): JsonSchema {
  if (kind === 'int') return { type: 'integer' };
  if (kind === 'min') return inclusive ? { minimum: value } : { exclusiveMinimum: value };
  if (kind === 'max') return inclusive ? { maximum: value } : { exclusiveMaximum: value };
  return kind === 'multipleOf' ? { multipleOf: value } : {};
}
