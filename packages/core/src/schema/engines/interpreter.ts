import type { JsonSchema, SubSchema } from '../json-schema';
import { type Check, PREDICATE, type Refusal } from './check';
import { REPEATED_ITEM } from './rules';
import { fits } from './typebox-dialect';

type Wording = (schema: JsonSchema, value: never) => string;

const bound = (keyword: string, sign: string): [string, Wording] => [
  keyword,
  (schema) => `must be ${sign} ${schema[keyword]}`,
];
const size = (keyword: string, unit: string): [string, Wording] => [
  keyword,
  (schema) =>
    `must not have ${keyword.startsWith('max') ? 'more' : 'fewer'} than ${schema[keyword]} ${unit}`,
];

/** The keywords in the order of Ajv's checks, with its words where a message is shown. */
const STEPS: [keywords: string, wording?: Wording][] = [
  ['type'],
  ['const'],
  ['enum'],
  ['not', () => 'must not be valid'],
  ['anyOf'],
  ['oneOf'],
  ['allOf'],
  ['if then else'],
  bound('maximum', '<='),
  bound('minimum', '>='),
  bound('exclusiveMaximum', '<'),
  bound('exclusiveMinimum', '>'),
  ['multipleOf', ({ multipleOf }) => `must be multiple of ${multipleOf}`],
  size('maxLength', 'characters'),
  size('minLength', 'characters'),
  ['pattern', ({ pattern }) => `must match pattern "${pattern}"`],
  ['format', ({ format }) => `must match format "${format}"`],
  size('maxItems', 'items'),
  size('minItems', 'items'),
  ['prefixItems items'],
  ['contains minContains maxContains', wordContains],
  ['unevaluatedItems', () => 'must not have unevaluated items'],
  ['uniqueItems', () => REPEATED_ITEM],
  size('maxProperties', 'properties'),
  size('minProperties', 'properties'),
  ['required'],
  ['propertyNames', () => 'property name must be valid'],
  ['properties patternProperties additionalProperties'],
  ['dependentRequired', wordDependency],
  ['dependentSchemas', wordDependentSchema],
  ['unevaluatedProperties', () => 'must not have unevaluated properties'],
  [PREDICATE],
];

/** Judges values with TypeBox's JSON Schema interpreter, which generates no code. */
export function interpret(schema: SubSchema): Check {
  return { accepts: (value) => fits(schema, value), refusal: (value) => refusalOf(schema, value) };
}

/** Adds the schema's keywords one at a time, until the value no longer fits. */
function refusalOf(schema: SubSchema, value: unknown): Refusal | undefined {
  if (typeof schema === 'boolean') return undefined;
  let partial: JsonSchema = {};
  for (const [keywords, wording] of STEPS) {
    const present = keywords.split(' ').filter((keyword) => keyword in schema);
    const [keyword] = present;
    if (keyword === undefined) continue;
    partial = { ...partial, ...Object.fromEntries(present.map((one) => [one, schema[one]])) };
    if (fits(partial, value)) continue;
    return {
      keyword,
      message: wording?.(schema, value as never) ?? `must satisfy "${keyword}"`,
      isAmbiguous: keyword === 'oneOf' && fits({ anyOf: schema.oneOf }, value),
    };
  }
  return undefined;
}

function wordContains({ minContains = 1, maxContains }: JsonSchema): string {
  const most = maxContains === undefined ? '' : ` and no more than ${maxContains}`;
  return `must contain at least ${minContains}${most} valid item(s)`;
}

function wordDependency({ dependentRequired }: JsonSchema, value: object): string {
  const has = (name: string) => Object.hasOwn(value, name);
  const [name, others = []] =
    Object.entries(dependentRequired as Record<string, string[]>).find(
      ([name, others]) => has(name) && !others.every(has),
    ) ?? [];
  const noun = others.length === 1 ? 'property' : 'properties';
  return `must have ${noun} ${others.join(', ')} when property ${name} is present`;
}

function wordDependentSchema({ dependentSchemas }: JsonSchema, value: object): string {
  const [name, schema = true] =
    Object.entries(dependentSchemas as Record<string, SubSchema>).find(
      ([name, schema]) => Object.hasOwn(value, name) && !fits(schema, value),
    ) ?? [];
  return `must match ${JSON.stringify(schema)} when property ${name} is present`;
}
