// A number holds 15 digits, and a 64-bit id has up to 20. A model gives such an id as a string.
import { isRecord, mapValues, remember, toArray } from '../../support/objects';
import { resembles } from '../describe';
import {
  branchesOf,
  childSchema,
  conjunctsOf,
  type JsonSchema,
  mapSubschemas,
  someSchema,
  type SubSchema,
} from '../json-schema';

/** Up to 2^256, for languages whose integers have no limit. */
const LONG_DIGITS = /^-?[1-9]\d{15,77}$/;
const INT64_DIGITS = '^-?[1-9][0-9]{15,19}$';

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
  const description = `${schema.description ?? ''}\nA string if it has over 15 digits.`.trim();
  return { ...copy, type, pattern: INT64_DIGITS, description };
}

/** An interceptor that tells the model of the string form, if the arguments need it. */
export const OFFER_LONG_INTEGERS = {
  advertise: <Schema extends JsonSchema>(schema: Schema) =>
    someSchema(schema, expectsLong) ? (offerDigits(schema) as Schema) : schema,
};

/** The arguments to send, with each such string as `write` gives it, or why they must not be sent. */
export function withExactIntegers(
  given: unknown,
  params: JsonSchema,
  write: (digits: string) => unknown,
) {
  let error: { code: string; message: string } | undefined;
  const args = replaceLong(given, params, (long) => {
    if (typeof long === 'string') return write(long);
    // A provider's client may have parsed it, and so rounded it. A round figure is no such accident.
    if (!/0{6}$|e/.test(String(long))) {
      const message = 'An integer over 2^53 may have lost digits. Send it as a string.';
      error = { code: 'invalid_arguments', message };
    }
    return long;
  });
  return { args, error };
}

/** The arguments with each such string as a number near it, to be validated. */
export function withNearIntegers(args: unknown, params: JsonSchema): unknown {
  const near = new Map<string, number>();
  const moved = new Map<number, number>();
  return replaceLong(args, params, (digits) =>
    typeof digits === 'number'
      ? digits
      : remember(near, digits, () => {
          // Neighbours round to one number, and `uniqueItems` would take them for the same id.
          const passed: number[] = [];
          let number = Number(digits);
          for (; moved.has(number); number = moved.get(number) as number) passed.push(number);
          for (const one of [...passed, number]) moved.set(one, number * (1 - Number.EPSILON));
          return number;
        }),
  );
}

function replaceLong(args: unknown, params: JsonSchema, read: (long: string | number) => unknown) {
  const definitions = params.$defs ?? {};

  /** The schemas and all their parts that may describe the value. */
  function applicable(schemas: (SubSchema | undefined)[], value: unknown): JsonSchema[] {
    const found = new Set(schemas.filter(isRecord) as JsonSchema[]);
    const isMeant = (branch: SubSchema) =>
      typeof value !== 'object' || resembles(branch, value, definitions);
    for (const schema of found) {
      const branches = branchesOf(schema)?.filter(isMeant) ?? [];
      const parts = [...conjunctsOf(schema, definitions), ...branches, schema.then, schema.else];
      for (const part of parts) if (isRecord(part)) found.add(part);
    }
    return [...found];
  }

  function visit(value: unknown, schemas: (SubSchema | undefined)[]): unknown {
    if (!holdsLong(value)) return value;
    const parts = applicable(schemas, value);
    if (typeof value === 'string' || typeof value === 'number') {
      const isText = typeof value === 'string' && parts.some((part) => hasType(part, 'string'));
      return !isText && parts.some(isInteger) ? read(value) : value;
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

function holdsLong(value: unknown): boolean {
  if (typeof value === 'string') return LONG_DIGITS.test(value);
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsLong);
}
