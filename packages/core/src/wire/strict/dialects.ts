import type { SchemaFormat } from '../shapes';

/** What one vendor's strict mode takes, beyond types, fields, items, unions and references. */
export interface Dialect {
  vendor: 'OpenAI' | 'Anthropic';
  /** Whether every field must be sent, so that `null` has to stand for an absent one. */
  requiresEveryField: boolean;
  takesRecursion: boolean;
  /** Whether a field's name or an allowed value may hold a character that JSON escapes. */
  takesEscapes: boolean;
  /** Whether `enum` may stand beside a list of types. */
  takesMixedEnums: boolean;
  keeps(keyword: string, value: unknown): boolean;
}

const FORMATS: unknown[] = 'date-time date time duration email hostname ipv4 ipv6 uuid'.split(' ');

const OPENAI_KEYWORDS = new Set([
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
  ...['minItems', 'maxItems'],
]);

/** Look-around, back-references, word boundaries and Unicode classes have no grammar. */
const isPlainPattern = (pattern: unknown) => !/\(\?<?[=!]|\\[1-9kbBpP]/.test(String(pattern));

const OPENAI: Dialect = {
  vendor: 'OpenAI',
  requiresEveryField: true,
  takesRecursion: true,
  takesEscapes: false,
  takesMixedEnums: true,
  keeps(keyword, value) {
    if (keyword === 'format') return FORMATS.includes(value);
    return keyword === 'pattern' ? isPlainPattern(value) : OPENAI_KEYWORDS.has(keyword);
  },
};

const ANTHROPIC: Dialect = {
  vendor: 'Anthropic',
  requiresEveryField: false,
  takesRecursion: false,
  takesEscapes: true,
  takesMixedEnums: false,
  keeps(keyword, value) {
    if (keyword === 'format') return value === 'uri' || FORMATS.includes(value);
    if (keyword === 'minItems') return value === 0 || value === 1;
    return keyword === 'pattern' ? isPlainPattern(value) : keyword === 'default';
  },
};

export const DIALECTS: Partial<Record<SchemaFormat, Dialect>> = {
  'openai-chat': OPENAI,
  'openai-responses': OPENAI,
  anthropic: ANTHROPIC,
};

/** Keywords that narrow a value, so that leaving one out lets the model send what is refused. */
export const CONSTRAINTS = new Set([
  ...OPENAI_KEYWORDS,
  ...['minLength', 'maxLength', 'pattern', 'format', 'uniqueItems'],
  ...['contains', 'minContains', 'maxContains', 'minProperties', 'maxProperties', 'propertyNames'],
  ...['not', 'if', 'then', 'else', 'dependentRequired', 'dependentSchemas', 'anyOf', 'oneOf'],
]);
