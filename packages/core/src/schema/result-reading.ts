import { canonicalJson } from '../support/objects';
import { readDtoResult } from './dto/read-result';
import type { DtoClass } from './dto/transformer';
import { refuseNonSchema, refuseUnreadable } from './params';
import {
  converting,
  isStandardSchema,
  standardJudge,
  type StandardSchema,
} from './standard-schema';
import { type ResultReading, UNJUDGED } from './validator';
import { readZodResult } from './zod/read-result';

/** Reads the output side of a schema. */
export function readResultSchema(source: unknown): ResultReading {
  refuseNonSchema(source);
  if (isStandardSchema(source)) return converting(source, () => readStandard(source));
  if (typeof source === 'function') return readDtoResult(source as DtoClass);
  refuseUnreadable(source);
  return { schema: source };
}

function readStandard(source: StandardSchema): ResultReading | undefined {
  const { vendor, jsonSchema } = source['~standard'];
  if (vendor === 'zod') return readZodResult(source);
  if (!jsonSchema) return undefined;
  const options = { target: 'draft-2020-12' };
  const schema = (jsonSchema.output ?? jsonSchema.input).call(jsonSchema, options);
  // A library validates input, so it can judge an output only if the two are alike.
  const isOneSided = canonicalJson(schema) === canonicalJson(jsonSchema.input(options));
  return isOneSided ? { schema, judge: standardJudge(source) } : { schema, doubts: [UNJUDGED] };
}
