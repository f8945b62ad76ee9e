import { getOwn } from '../../support/objects';
import { type JsonSchema, SchemaFault } from '../json-schema';
import { STAND_INS } from '../stand-ins';
import { standardJudge, type StandardSchema } from '../standard-schema';
import { type ResultReading, UNJUDGED } from '../validator';
import { convert, type Converted, NOT_JSON, type Zod4Schema } from './read';
import { type Describe, isOmittable, typeOf, type Zod3Schema, zod3JsonSchema } from './zod3';

/** What the check of the JSON has settled, and Zod would judge by the value's own class or fields. */
const OF_SHAPE = ['invalid_type', 'invalid_union', 'unrecognized_keys'];

/** What a conversion came across. */
interface Seen {
  standIn: boolean;
  transform: boolean;
}

/** Reads the output side of a schema of Zod 3.25, of any Zod 4, or of Zod Mini. */
export function readZodResult(source: StandardSchema): ResultReading {
  const seen: Seen = { standIn: false, transform: false };
  const zod = source as unknown as Zod4Schema | Zod3Schema;
  const { schema, allowsNothing } = '_zod' in zod ? readZod4(zod, seen) : readZod3(zod, seen);
  // Zod validates input, and would run a transform on what is transformed already.
  if (seen.transform) return { schema, allowsNothing, doubts: [UNJUDGED] };
  if (!seen.standIn) return { schema, allowsNothing, judge: standardJudge(source) };
  const judge = standardJudge(source, OF_SHAPE);
  return { schema, allowsNothing, hasStandIns: true, judge: (_, value) => judge(value) };
}

function readZod4(zod: Zod4Schema, seen: Seen) {
  const override = ({ zodSchema, jsonSchema }: Converted) => {
    const { type, in: input, out, catchall } = zodSchema._zod.def;
    if (type === 'pipe') seen.transform = true;
    if (out?._zod.def.type === 'transform') refuseUnknownFields(input?._zod.def.type);
    if (type !== 'transform') Object.assign(jsonSchema, beyondJson(type, seen));
    // Zod closes each object of an output, and the parts of an intersection then refuse each other.
    const hasFields = Object.keys(jsonSchema.properties ?? {}).length > 0;
    if (type === 'object' && !catchall && hasFields) delete jsonSchema.additionalProperties;
  };
  const { def, optout } = zod._zod;
  const schema = convert(zod, { unrepresentable: 'any', override }, 'output');
  return { schema, allowsNothing: optout === 'optional' || isNothing(def.type) };
}

function readZod3(zod: Zod3Schema, seen: Seen) {
  const describe: Describe = (def, asInput, convertPart) => {
    const type = typeOf(def);
    const effect = type === 'effects' ? def.effect?.type : undefined;
    if (type === 'pipeline' || (effect && effect !== 'refinement')) seen.transform = true;
    if (type === 'pipeline') return convertPart(def.out);
    if (effect === 'preprocess') return convertPart(def.schema);
    if (effect === 'transform') return refuseUnknownFields(typeOf(def.schema._def));
    if (type !== 'object') return beyondJson(type, seen) ?? asInput();

    const schema = asInput();
    const fields = Object.entries(def.shape());
    schema.required = fields.flatMap(([key, field]) => (mayBeAbsent(field) ? [] : [key]));
    if (def.unknownKeys === 'passthrough') schema.additionalProperties ??= true;
    else if (fields.length === 0) schema.additionalProperties ??= false;
    return schema;
  };
  return { schema: zod3JsonSchema(zod, () => ({}), describe), allowsNothing: mayBeAbsent(zod) };
}

/** A default fills an input, so an output always has the field. */
function mayBeAbsent(zod: Zod3Schema): boolean {
  const type = typeOf(zod._def);
  if (type === 'catch') return mayBeAbsent(zod._def.innerType);
  return isNothing(type) || (type !== 'default' && isOmittable(zod));
}

const isNothing = (type: string) => type === 'void' || type === 'undefined';

/** The schema of a type that JSON does not have. */
function beyondJson(type: string, seen: Seen): JsonSchema | undefined {
  if (!NOT_JSON.includes(type)) return undefined;
  if (isNothing(type)) return { not: {} };
  const standIn = getOwn(STAND_INS, type);
  if (!standIn) throw new Error(`JSON has no ${type}`);
  seen.standIn = true;
  return { ...standIn };
}

/** Nothing says what a transform gives. Made from an object, it may hold any of its fields. */
function refuseUnknownFields(inputType = ''): JsonSchema {
  if (!/^(object|array|record|tuple|intersection|discriminatedunion)$/.test(inputType)) return {};
  throw new SchemaFault(
    'nothing says which fields a transform gives, so none could be left out. Follow it with .pipe()',
  );
}
