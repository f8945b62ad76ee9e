import { lazy } from '../support/lazy';
import { isRecord } from '../support/objects';
import { preview } from '../support/text';
import { dtoToJsonSchema } from './dto/to-json-schema';
import type { DtoClass } from './dto/transformer';
import { dtoValidator } from './dto/validator';
import { ForeignSchema } from './foreign/foreign-schema';
import { standInValidator } from './foreign/stand-in';
import { type ObjectSchema, SchemaFault, SUBSCHEMA_KEYWORDS, type SubSchema } from './json-schema';
import { jsonValidator } from './json-validator';
import { Matcher } from './matcher';
import { type NormalSchema, normalizeSchema } from './normalize';
import { relaxPatterns } from './relax-patterns';
import { argumentsSchema, NO_PARAMS, type RootShape, shapeOf, toDocument } from './root';
import { isStandardSchema, readStandardSchema } from './standard-schema';
import { isTypeBox } from './typebox-hooks';
import type { SchemaDoubt, Validator } from './validator';

/** A tool's `params`, whichever library they were written with. */
export interface Params {
  shape: RootShape;
  /** What is advertised: always an object, with other roots wrapped. */
  jsonSchema: ObjectSchema;
  /** The schema of the root value, and what checks its parts. They guide repair. */
  root: SubSchema;
  matcher: Matcher;
  /** Takes the root value, unwrapped. */
  validate: Validator;
  doubts?: SchemaDoubt[];
}

const noParams = lazy(() => assemble(normalizeSchema(NO_PARAMS), { kind: 'none' }));

/** Reads a schema without compiling it. Throws a `SchemaFault` if it cannot be used. */
export function readParams(params: unknown, isImported = false): Params {
  if (params === undefined) return noParams();
  if (params instanceof ForeignSchema) return fromForeign(params);
  refuseNonSchema(params);
  if (isStandardSchema(params)) {
    const { schema, validate } = readStandardSchema(params);
    return fromJsonSchema(schema, false, validate);
  }
  if (typeof params === 'function') {
    const dto = params as DtoClass;
    const { schema, doubts } = dtoToJsonSchema(dto, 'advertised');
    return { ...fromJsonSchema(schema, true, dtoValidator(dto)), doubts };
  }
  refuseUnreadable(params);
  return fromJsonSchema(params, !isTypeBox(params), undefined, isImported);
}

export function refuseNonSchema(
  source: unknown,
): asserts source is Record<string, unknown> | DtoClass {
  if (typeof source === 'function' || isRecord(source)) return;
  throw new SchemaFault(`it must be a schema or a DTO class, but is ${preview(source)}`);
}

/** Refuses an object that would pass for JSON Schema, and is none. */
export function refuseUnreadable(source: Record<string, unknown>): void {
  if ('_def' in source && 'safeParse' in source) {
    throw new SchemaFault('this version of Zod is not supported. Use Zod 3.25 or 4');
  }
  refuseBareFields(source);
}

/** `{ city: Type.String() }` is a valid schema that accepts anything, and never what was meant. */
function refuseBareFields(params: Record<string, unknown>): void {
  const says = ['type', 'properties', '$ref', 'anyOf', 'oneOf', 'allOf'].some((k) => k in params);
  const isSchema = (value: unknown) =>
    typeof Object(value).type === 'string' || '~standard' in Object(value);
  const field = Object.keys(params).find(
    (key) => !SUBSCHEMA_KEYWORDS.has(key) && isSchema(params[key]),
  );
  if (field === undefined || (says && !isSchema(params.type))) return;
  throw new SchemaFault(`"${field}" is not a keyword. Wrap the fields in an object schema`);
}

function fromJsonSchema(
  source: Record<string, unknown>,
  untypedIsObject: boolean,
  validate?: Validator,
  isImported = false,
): Params {
  const schema = normalizeSchema(source);
  const shape = shapeOf(schema, untypedIsObject);
  if (shape.kind === 'none') return noParams();
  return assemble(schema, shape, validate, isImported ? relaxPatterns(schema) : schema);
}

function fromForeign(foreign: ForeignSchema): Params {
  const { shown, checked, doubts } = foreign.read();
  const params = { ...assemble(shown, shapeOf(shown, true), undefined, checked), doubts };
  const { standIn } = foreign.options;
  if (standIn === undefined) return params;
  return { ...params, validate: standInValidator(checked, params.matcher, standIn) };
}

function assemble(
  shown: NormalSchema,
  shape: RootShape,
  validate?: Validator,
  schema = shown,
): Params {
  const { root } = schema;
  const matcher = new Matcher(schema);
  const jsonSchema = toDocument(argumentsSchema(shown.root, shape), shown.definitions);
  return { shape, jsonSchema, root, matcher, validate: validate ?? jsonValidator(schema, matcher) };
}
