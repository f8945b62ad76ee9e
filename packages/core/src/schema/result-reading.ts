import { lazy } from '../support/lazy';
import { canonicalJson } from '../support/objects';
import type { DtoClass } from './dto/transformer';
import { refuseNonSchema, refuseUnreadable } from './params';
import {
  converting,
  isStandardSchema,
  standardJudge,
  type StandardSchema,
} from './standard-schema';
import { type ResultReading, UNJUDGED } from './validator';

const dtoSupport = lazy(() => require('./dto/read-result') as typeof import('./dto/read-result'));
const zodSupport = lazy(() => require('./zod/read-result') as typeof import('./zod/read-result'));

/** Reads the output side of a schema. */
export function readResultSchema(source: unknown): ResultReading {
  refuseNonSchema(source);
  if (isStandardSchema(source)) return converting(source, () => readStandard(source));
  if (typeof source === 'function') return dtoSupport().readDtoResult(source as DtoClass);
  refuseUnreadable(source);
  return { schema: source };
}

function readStandard(source: StandardSchema): ResultReading | undefined {
  const { vendor, jsonSchema } = source['~standard'];
  if (vendor === 'zod') return zodSupport().readZodResult(source);
  if (!jsonSchema) return undefined;
  const options = { target: 'draft-2020-12' };
  const schema = (jsonSchema.output ?? jsonSchema.input).call(jsonSchema, options);
  // A library validates input, so it can judge an output only if the two are alike.
  const isOneSided = canonicalJson(schema) === canonicalJson(jsonSchema.input(options));
  return isOneSided ? { schema, judge: standardJudge(source) } : { schema, doubts: [UNJUDGED] };
}
