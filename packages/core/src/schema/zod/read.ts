import { type JsonSchema, SchemaFault } from '../json-schema';
import { STAND_INS } from '../stand-ins';
import type { SchemaReading, Validator } from '../validator';
import { type Annotate, markHandling, refusingMiscoercion } from './coercion';
import { uncarried, type Zod3Schema, zod3JsonSchema } from './zod3';

type Side = 'input' | 'output';

export interface Zod4Schema {
  _zod: {
    def: { type: string; coerce?: boolean } & Partial<
      Record<'in' | 'out' | 'catchall', Zod4Schema>
    >;
    optout?: string;
  };
  '~standard': { jsonSchema?: Record<Side, (options: object) => JsonSchema> };
  meta?(): object | undefined;
}

export interface Converted {
  zodSchema: Zod4Schema;
  jsonSchema: JsonSchema;
}

interface ZodCore {
  toJSONSchema(schema: Zod4Schema, options: object): JsonSchema;
  globalRegistry: { get(schema: Zod4Schema): object | undefined };
}

export const NOT_JSON =
  'bigint custom date function map nan set symbol transform undefined void'.split(' ');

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
          Object.assign(part.jsonSchema, STAND_INS[type]);
        }
        override(part);
      },
    });
  }
}

export function convert(params: Zod4Schema, options: object, io: Side = 'input'): JsonSchema {
  const target = 'draft-2020-12';
  const { jsonSchema } = params['~standard'];
  if (jsonSchema) return jsonSchema[io]({ target, libraryOptions: options });

  const { toJSONSchema, globalRegistry } = zodCore();
  // The application may have Zod's ES build, whose registry of descriptions is not this one's.
  const get = (schema: Zod4Schema) => schema.meta?.() ?? globalRegistry.get(schema);
  return toJSONSchema(params, { target, io, metadata: { get }, ...options });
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
