import { getOwn } from '../../support/objects';
import type { JsonSchema } from '../json-schema';
import type { FieldRule } from './metadata';

type Translate = (...constraints: never[]) => JsonSchema;

const string = (keywords?: JsonSchema): JsonSchema => ({ type: 'string', ...keywords });
const number = (keywords?: JsonSchema): JsonSchema => ({ type: 'number', ...keywords });
const array = (keywords?: JsonSchema): JsonSchema => ({ type: 'array', ...keywords });
const formatted = (format: string) => () => string({ format });

export function oneOf(values: unknown[]): JsonSchema {
  const types = new Set(values.map((value) => typeof value));
  const [type = ''] = types;
  const isUniform = types.size === 1 && ['string', 'number', 'boolean'].includes(type);
  return isUniform ? { type, enum: values } : { enum: values };
}

/** A numeric enum also maps each number back to its name, and those names are not values. */
export function enumValues(entity: Record<string, unknown>): unknown[] {
  const isReverse = (key: string) => {
    const forward = entity[String(entity[key])];
    return typeof forward === 'number' && String(forward) === key;
  };
  return [...new Set(Object.keys(entity).flatMap((key) => (isReverse(key) ? [] : [entity[key]])))];
}

export function matching(pattern: RegExp | string, modifiers = ''): JsonSchema {
  const { source, flags } = typeof pattern === 'string' ? new RegExp(pattern, modifiers) : pattern;
  // JSON Schema has no flags, and the bare pattern would refuse valid text.
  if (/[imsv]/.test(flags)) return string({ description: `Must match /${source}/${flags}.` });
  return string({ pattern: source });
}

/** What each class-validator rule says in JSON Schema. Rules that are not here are still run. */
export const RULES: Record<string, Translate> = {
  isString: () => string(),
  isNumber: () => number(),
  isInt: () => ({ type: 'integer' }),
  isBoolean: () => ({ type: 'boolean' }),
  isObject: () => ({ type: 'object' }),
  isNotEmptyObject: () => ({ type: 'object', minProperties: 1 }),
  isArray: () => array(),
  isDate: formatted('date-time'),
  isEnum: (entity: Record<string, unknown>) => oneOf(enumValues(entity)),
  isIn: (values: unknown[]) => oneOf([...values]),
  isNotIn: (values: unknown[]) => (values.length > 0 ? { not: { enum: values } } : {}),
  equals: (value: unknown) => ({ const: value }),
  min: (minimum: number) => number({ minimum }),
  max: (maximum: number) => number({ maximum }),
  isPositive: () => number({ exclusiveMinimum: 0 }),
  isNegative: () => number({ exclusiveMaximum: 0 }),
  isDivisibleBy: (multipleOf: number) => number({ multipleOf }),
  minLength: (minLength: number) => string({ minLength }),
  maxLength: (maxLength: number) => string({ maxLength }),
  isLength: (minLength: number, maxLength?: number) => string({ minLength, maxLength }),
  matches: matching,
  isEmail: formatted('email'),
  isUrl: formatted('uri'),
  isUuid: formatted('uuid'),
  isFqdn: formatted('hostname'),
  isRFC3339: formatted('date-time'),
  isDateString: () => string({ description: 'An ISO 8601 date, with or without a time.' }),
  isIso8601: () => string({ description: 'An ISO 8601 date, with or without a time.' }),
  arrayNotEmpty: () => array({ minItems: 1 }),
  arrayMinSize: (minItems: number) => array({ minItems }),
  arrayMaxSize: (maxItems: number) => array({ maxItems }),
  arrayUnique: () => array({ uniqueItems: true }),
};

const STRING_RULES =
  'contains notContains isAlpha isAlphanumeric isAscii isBase64 isBooleanString isCreditCard ' +
  'isCurrency isDecimal isHexColor isHexadecimal isIBAN isIp isISO31661Alpha2 isISO31661Alpha3 ' +
  'isISO4217CurrencyCode isJson isJwt isLocale isLowercase isMilitaryTime isMimeType ' +
  'isMobilePhone isMongoId isNumberString isPhoneNumber isPort isPostalCode isSemVer isTimeZone ' +
  'isUppercase';
for (const name of STRING_RULES.split(' ')) RULES[name] = () => string();

export function translate(rules: FieldRule[]): JsonSchema {
  const schema: JsonSchema = {};
  for (const { name = '', constraints = [] } of rules) {
    const keywords = getOwn(RULES, name)?.(...(constraints as never[]));
    const wasInteger = schema.type === 'integer';
    Object.assign(schema, keywords, wasInteger && { type: 'integer' });
  }
  if (schema.type === 'string' && rules.some((rule) => rule.name === 'isNotEmpty')) {
    schema.minLength ??= 1;
  }
  return schema;
}
