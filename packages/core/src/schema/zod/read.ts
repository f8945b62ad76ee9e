import { type JsonSchema, SchemaFault } from '../json-schema';
import type { SchemaReading, Validator } from '../validator';
import { type Annotate, markHandling, refusingMiscoercion } from './coercion';
import { COERCED, uncarried, type Zod3Schema, zod3JsonSchema } from './zod3';

interface Zod4Schema {
  _zod: { def: { type: string; coerce?: boolean; in?: Zod4Schema } };
  '~standard': { jsonSchema?: { input(options: object): JsonSchema } };
  meta?(): object | undefined;
}

interface Converted {
  zodSchema: Zod4Schema;
  jsonSchema: JsonSchema;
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
  const write = (annotate: Annotate) =>
    '_zod' in params
      ? zod4JsonSchema(params as Zod4Schema, annotate)
      : zod3JsonSchema(params as Zod3Schema, annotate);
  let hasCoercion = false;
  const schema = write(({ coerces }) => void (hasCoercion ||= coerces !== undefined));
  if (!hasCoercion) return { schema, validate };
  return { schema, validate: refusingMiscoercion(write(markHandling), validate) };
}

function zod4JsonSchema(params: Zod4Schema, annotate: Annotate): JsonSchema {
  const override = ({ zodSchema, jsonSchema }: Converted) => {
    const { type, coerce, in: first } = zodSchema._zod.def;
    const preprocesses = first?._zod.def.type === 'transform';
    const coerces = coerce ? type : undefined;
    Object.assign(jsonSchema, annotate({ coerces, preprocesses, catches: type === 'catch' }));
  };
  try {
    return convert(params, { override });
  } catch {
    // Zod refuses every date, even one that it would make from a string.
    return convert(params, {
      unrepresentable: 'any',
      override(part: Converted) {
        const { type, coerce } = part.zodSchema._zod.def;
        if (NOT_JSON.includes(type)) {
          if (!coerce) throw uncarried(type);
          Object.assign(part.jsonSchema, COERCED[type]);
        }
        override(part);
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
