import { isRecord } from '../../support/objects';
import { explain } from '../explain';
import { type JsonSchema, mapSubschemas, SchemaFault, type SubSchema } from '../json-schema';
import { Matcher } from '../matcher';
import { normalizeSchema } from '../normalize';
import type { SchemaReading, Validator } from '../validator';
import { COERCED, uncarried, type Zod3Schema, zod3JsonSchema } from './zod3';

interface Zod4Schema {
  _zod: { def: { type: string; coerce?: boolean } };
  '~standard': { jsonSchema?: { input(options: object): JsonSchema } };
  meta?(): object | undefined;
}

interface ZodCore {
  toJSONSchema(schema: Zod4Schema, options: object): JsonSchema;
  globalRegistry: { get(schema: Zod4Schema): object | undefined };
}

const NOT_JSON = 'bigint custom date function map nan set symbol transform undefined void'.split(
  ' ',
);

/** Reads a schema of Zod 3.25, of any Zod 4, or of Zod Mini. */
export function readZod(params: object, validate: Validator): SchemaReading {
  const coerced = new Set<string>();
  const schema =
    '_zod' in params
      ? zod4JsonSchema(params as Zod4Schema, coerced)
      : zod3JsonSchema(params as Zod3Schema, coerced);
  return { schema, validate: coerced.has('date') ? refusingNonDates(schema, validate) : validate };
}

function zod4JsonSchema(params: Zod4Schema, coerced: Set<string>): JsonSchema {
  try {
    return convert(params, {});
  } catch {
    // Zod refuses every date, even one that it would make from a string.
    return convert(params, {
      unrepresentable: 'any',
      override({ zodSchema, jsonSchema }: { zodSchema: Zod4Schema; jsonSchema: JsonSchema }) {
        const { type, coerce } = zodSchema._zod.def;
        if (!NOT_JSON.includes(type)) return;
        if (!coerce) throw uncarried(type);
        coerced.add(type);
        Object.assign(jsonSchema, COERCED[type]);
      },
    });
  }
}

function convert(params: Zod4Schema, options: object): JsonSchema {
  const target = 'draft-2020-12';
  const { jsonSchema } = params['~standard'];
  if (jsonSchema) return jsonSchema.input({ target, libraryOptions: options });

  const { toJSONSchema, globalRegistry } = zodCore();
  // The application may have Zod's ES build, whose registry of descriptions is not this one's.
  const get = (schema: Zod4Schema) => schema.meta?.() ?? globalRegistry.get(schema);
  return toJSONSchema(params, { target, io: 'input', metadata: { get }, ...options });
}

function zodCore(): ZodCore {
  try {
    return require('zod/v4/core') as ZodCore;
  } catch {
    throw new SchemaFault(
      "this schema needs Zod's converter, and zod/v4/core cannot be loaded. Install zod beside " +
        'toolwright, and bundle both or neither. The schemas of Zod 4.2 and later need none',
    );
  }
}

/** `z.coerce.date()` would turn `null` or `true` into a day in 1970. */
function refusingNonDates(schema: JsonSchema, validate: Validator): Validator {
  const dates = normalizeSchema(datesOf(schema) as JsonSchema);
  const matcher = new Matcher(dates);
  return (value) =>
    matcher.matches(dates.root, value)
      ? validate(value)
      : { ok: false, issues: () => explain(matcher, dates.root, value) };
}

/** The schema with nothing left but the way to its dates. */
function datesOf(schema: SubSchema): SubSchema {
  if (!isRecord(schema)) return true;
  if (schema.format === 'date-time' && schema.type === 'string')
    return { type: ['string', 'number'] };
  const { oneOf, ...mapped } = mapSubschemas(schema, datesOf);
  const ways = /^(properties|additionalProperties|items|prefixItems|anyOf|allOf|\$ref|\$defs)$/;
  const kept = Object.entries({ anyOf: oneOf, ...mapped }).filter(([key]) => ways.test(key));
  return Object.fromEntries(kept);
}
