import { toArray } from '../../support/objects';

/** What other languages call each type. */
const NAMES = Object.entries({
  integer: /^(integer|u?int\d*|long|short)$/i,
  number: /^(number|float\d*|double|decimal)$/i,
  boolean: /^bool(ean)?$/i,
  string: /^(str(ing)?|text)$/i,
  array: /^(array|list)$/i,
  object: /^(object|dict|map)$/i,
  null: /^(null|none)$/i,
});

const standardName = (type: unknown) =>
  NAMES.find(([, names]) => typeof type === 'string' && names.test(type))?.[0] ?? type;

/** One level of a schema, with `int` and its like spelt as JSON Schema does. */
export function withStandardTypes(source: Record<string, unknown>): Record<string, unknown> {
  const { type } = source;
  if (toArray(type).every((one) => standardName(one) === one)) return source;
  return {
    ...(/^u?int64$/i.test(String(type)) && { format: 'int64' }),
    ...source,
    type: Array.isArray(type) ? [...new Set(type.map(standardName))] : standardName(type),
  };
}
