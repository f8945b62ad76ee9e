import { isRecord } from '../support/objects';
import { compilePattern, SUBSCHEMA_KEYWORDS } from './json-schema';

const TYPES = new Set<unknown>('string number integer boolean object array null'.split(' '));

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isString = (value: unknown) => typeof value === 'string';
const isNames = (value: unknown) => Array.isArray(value) && value.every(isString);
const NUMBER: Rule = ['a number', Number.isFinite];
const COUNT: Rule = ['a whole number of 0 or more', (n) => Number.isInteger(n) && Number(n) >= 0];
const FILLED_LIST: Rule = ['a list that is not empty', (v) => Array.isArray(v) && v.length > 0];
const MAP: Rule = ['an object of schemas', isRecord];

function isPattern(value: unknown): boolean {
  try {
    return isString(value) && Boolean(compilePattern(value));
  } catch {
    return false;
  }
}

const each = (keywords: string, rule: Rule) =>
  keywords.split(' ').map((keyword) => [keyword, rule] as const);

const MAX_PARTS = 20_000;

/** The most fields, branches, positions or members that one keyword may hold. */
export const MAX_WIDTHS = new Map([
  ...[...SUBSCHEMA_KEYWORDS]
    .filter(([, holds]) => holds !== 'one')
    .map(([keyword]) => [keyword, MAX_PARTS] as const),
  ['dependentRequired', MAX_PARTS],
  ['enum', 250_000],
]);

/** What each keyword's value must be. Checking these at load stands in for compiling. */
export const KEYWORD_RULES = new Map<string, Rule>([
  [
    'type',
    [
      `one of ${[...TYPES].join(', ')}`,
      (type) =>
        TYPES.has(type) ||
        (Array.isArray(type) && type.length > 0 && type.every((one) => TYPES.has(one))),
    ],
  ],
  ['required', ['a list of field names', isNames]],
  ['pattern', ['a valid regular expression', isPattern]],
  ['format', ['a string', isString]],
  ['uniqueItems', ['true or false', (value) => typeof value === 'boolean']],
  ['multipleOf', ['a number above 0', (value) => Number.isFinite(value) && Number(value) > 0]],
  ['prefixItems', ['a list of schemas', Array.isArray]],
  [
    'patternProperties',
    ['keyed by valid regular expressions', (v) => isRecord(v) && Object.keys(v).every(isPattern)],
  ],
  [
    'dependentRequired',
    ['an object of lists of field names', (v) => isRecord(v) && Object.values(v).every(isNames)],
  ],
  ...each('minimum maximum exclusiveMinimum exclusiveMaximum', NUMBER),
  ...each('minLength maxLength minItems maxItems minProperties maxProperties', COUNT),
  ...each('minContains maxContains', COUNT),
  ...each('enum anyOf oneOf allOf', FILLED_LIST),
  ...each('properties dependentSchemas', MAP),
]);
