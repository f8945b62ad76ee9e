// Respells a schema for TypeBox's interpreter. Where it and Ajv read a keyword differently, the
// keyword becomes a refinement that reads it as Ajv does.
import { lazy } from '../../support/lazy';
import { isRecord, remember } from '../../support/objects';
import { compilePattern, type JsonSchema, mapSubschemas, type SubSchema } from '../json-schema';
import { PREDICATE, type Test } from './check';
import { respellFields } from './field-tests';
import { areUnique, formatNamed, literalTests, MULTIPLE_OF_PRECISION } from './rules';

// The build puts this one function in a file of its own, as CommonJS.
const typebox = lazy(
  () => require('typebox/schema') as { Check(schema: SubSchema, value: unknown): boolean },
);

/** TypeBox lets what these evaluate count for their parent's `unevaluated*` keywords. */
const SEALED = ['not', 'contains', 'unevaluatedItems', 'unevaluatedProperties'];

const GROUP_SIZE = 128;

const watched = new WeakMap<JsonSchema, JsonSchema>();
const unwatched = new WeakMap<JsonSchema, JsonSchema>();

export function fits(schema: SubSchema, value: unknown): boolean {
  return typebox().Check(respell(schema, false), value);
}

/** `isWatched` says that an `unevaluatedProperties` may ask which fields the schema evaluated. */
function respell(schema: SubSchema, isWatched: boolean): SubSchema {
  if (typeof schema === 'boolean') return schema;
  isWatched ||= 'unevaluatedProperties' in schema;
  return remember(isWatched ? watched : unwatched, schema, () => respellAnew(schema, isWatched));
}

function respellAnew(schema: JsonSchema, isWatched: boolean): JsonSchema {
  const {
    format,
    multipleOf,
    uniqueItems,
    [PREDICATE]: predicate,
    enum: _enum,
    const: _const,
    ...rest
  } = schema;
  const spelt = mapSubschemas(rest, (child) => respell(child, isWatched));
  const tests = [...literalTests(schema), ...respellFields(schema, spelt, isWatched, fits)];
  if (typeof multipleOf === 'number') tests.push(multipleTest(multipleOf));
  if (typeof format === 'string') tests.push(formatTest(format));
  if (uniqueItems) tests.push((value) => !Array.isArray(value) || areUnique(value));
  if (predicate) tests.push(predicate as Test);

  if (typeof schema.pattern === 'string') spelt.pattern = compilePattern(schema.pattern);
  if (spelt.allOf) spelt.allOf = grouped('allOf', spelt.allOf);
  if (spelt.anyOf) spelt.anyOf = grouped('anyOf', spelt.anyOf);
  // What a failed condition evaluated must not count either.
  if (spelt.if !== undefined) spelt.if = { allOf: [spelt.if] };
  for (const keyword of SEALED) {
    const child = schema[keyword];
    if (isRecord(child)) spelt[keyword] = refined({}, [(value) => fits(child, value)]);
  }
  const { unevaluatedProperties, ...forArrays } = refined(spelt, tests);
  // TypeBox would take an array's items for its fields.
  if (unevaluatedProperties === undefined) return forArrays;
  return { if: { type: 'array' }, then: forArrays, else: { ...forArrays, unevaluatedProperties } };
}

/** TypeBox's work grows with the square of the number of parts that fit. */
function grouped(keyword: 'allOf' | 'anyOf', parts: SubSchema[]): SubSchema[] {
  if (parts.length <= GROUP_SIZE) return parts;
  return Array.from({ length: Math.ceil(parts.length / GROUP_SIZE) }, (_, group) => ({
    [keyword]: parts.slice(group * GROUP_SIZE, (group + 1) * GROUP_SIZE),
  }));
}

function refined(schema: JsonSchema, tests: Test[]): JsonSchema {
  if (tests.length === 0) return schema;
  return { ...schema, '~refine': tests.map((check) => ({ check, error: String })) };
}

function multipleTest(divisor: number): Test {
  const tolerance = Number(`1e-${MULTIPLE_OF_PRECISION}`);
  return (value) =>
    typeof value !== 'number' ||
    !(Math.abs(Math.round(value / divisor) - value / divisor) > tolerance);
}

function formatTest(name: string): Test {
  const format = formatNamed(name) ?? true;
  if (format === true) return () => true;
  const { type = 'string', validate } = (
    typeof format === 'object' && 'validate' in format ? format : { validate: format }
  ) as { type?: string; validate: RegExp | Test };
  return (value) =>
    typeof value !== type ||
    (typeof validate === 'function' ? validate(value) : validate.test(value as string));
}
