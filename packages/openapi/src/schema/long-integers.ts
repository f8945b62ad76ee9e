// A number holds 15 digits, and a 64-bit id has up to 20. A model gives such an id as a string.
import {
  branchesOf,
  childSchema,
  conjunctsOf,
  isRecord,
  type JsonSchema,
  mapSubschemas,
  mapValues,
  remember,
  resembles,
  someSchema,
  type SubSchema,
  toArray,
  type ToolInterceptor,
} from '../../../core/src';
import { joinText } from './keywords';

const LONG_DIGITS = /^-?[1-9][0-9]{15,19}$/;

const hasType = (schema: JsonSchema, type: string) => toArray(schema.type).includes(type);

const isInteger = (schema: JsonSchema) =>
  hasType(schema, 'integer') || (hasType(schema, 'number') && isInt64(schema));

const isInt64 = ({ format }: JsonSchema) => format === 'int64' || format === 'uint64';

/** Any integer may be given so. The model is told only where the document expects long ones. */
function expectsLong(schema: JsonSchema): boolean {
  if (!isInteger(schema) || hasType(schema, 'string')) return false;
  if (schema.enum !== undefined || schema.const !== undefined) return false;
  const { maximum = schema.exclusiveMaximum } = schema;
  return typeof maximum === 'number' ? maximum > Number.MAX_SAFE_INTEGER : isInt64(schema);
}

function offerDigits(schema: SubSchema, path = ''): SubSchema {
  if (typeof schema === 'boolean' || /^\/(not|if)$/.test(path)) return schema;
  const copy = mapSubschemas(schema, offerDigits);
  if (!expectsLong(schema)) return copy;
  const type = [...toArray(schema.type as string), 'string'];
  const description = joinText(schema.description, 'A string if it has over 15 digits.');
  return { ...copy, type, pattern: LONG_DIGITS.source, description };
}

const OFFER_DIGITS: ToolInterceptor = {
  advertise: (schema) => offerDigits(schema) as typeof schema,
};

/** What tells the model of the string form, if these arguments need it. */
export function longIntegerHooks(params: JsonSchema): ToolInterceptor[] {
  return someSchema(params, expectsLong) ? [OFFER_DIGITS] : [];
}

/** The arguments with each such string as a `bigint`, to be sent. */
export function withExactIntegers(args: unknown, params: JsonSchema): unknown {
  return replaceDigits(args, params, BigInt);
}

/** The arguments with each such string as a number near it, to be validated. */
export function withNearIntegers(args: unknown, params: JsonSchema): unknown {
  const near = new Map<string, number>();
  const moved = new Map<number, number>();
  return replaceDigits(args, params, (digits) =>
    remember(near, digits, () => {
      // Neighbours round to one number, and `uniqueItems` would take them for the same id.
      const passed: number[] = [];
      let number = Number(digits);
      for (; moved.has(number); number = moved.get(number) as number) passed.push(number);
      for (const one of [...passed, number]) moved.set(one, number * (1 - Number.EPSILON));
      return number;
    }),
  );
}

function replaceDigits(args: unknown, params: JsonSchema, read: (digits: string) => unknown) {
  const definitions = params.$defs ?? {};

  /** The schemas and all their parts that may describe the value. */
  function applicable(schemas: (SubSchema | undefined)[], value: unknown): JsonSchema[] {
    const found = new Set(schemas.filter(isRecord) as JsonSchema[]);
    const isMeant = (branch: SubSchema) =>
      typeof value === 'string' || resembles(branch, value, definitions);
    for (const schema of found) {
      const branches = branchesOf(schema)?.filter(isMeant) ?? [];
      const parts = [...conjunctsOf(schema, definitions), ...branches, schema.then, schema.else];
      for (const part of parts) if (isRecord(part)) found.add(part);
    }
    return [...found];
  }

  function visit(value: unknown, schemas: (SubSchema | undefined)[]): unknown {
    if (!holdsDigits(value)) return value;
    const parts = applicable(schemas, value);
    if (typeof value === 'string') {
      const isNumber = parts.some(isInteger) && !parts.some((part) => hasType(part, 'string'));
      return isNumber ? read(value) : value;
    }
    const child = (item: unknown, key: string | number) =>
      visit(
        item,
        parts.map((part) => fieldSchema(part, key)),
      );
    return isRecord(value) ? mapValues(value, child) : (value as unknown[]).map(child);
  }
  return visit(args, [params]);
}

/** The document's patterns are not run here, as one may be slow. */
function fieldSchema(schema: JsonSchema, key: string | number): SubSchema | undefined {
  const { patternProperties, ...rest } = schema;
  return childSchema(rest, key) || Object.values(patternProperties ?? {})[0];
}

function holdsDigits(value: unknown): boolean {
  if (typeof value === 'string') return LONG_DIGITS.test(value);
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsDigits);
}
