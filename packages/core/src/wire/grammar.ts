import {
  type JsonSchema,
  mapSubschemas,
  type SubSchema,
  SUBSCHEMA_KEYWORDS,
} from '../schema/json-schema';
import { preview } from '../support/text';
import type { ObjectSchema } from '../types/json-schema';

/** llama.cpp writes a rule for each repetition, and stops at 2,000, those within others included. */
const MAX_REPEATS = 256;

const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'] as const;

/** Past 64 bits these overflow, and the server may then use up the machine's memory. */
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'] as const;

export interface GrammarForm {
  schema: ObjectSchema;
  /** Constraints that moved into the description. */
  moved: { path: string; keywords: string[] }[];
}

/**
 * llama.cpp compiles every tool into one grammar, and refuses the request for a single constraint
 * that it cannot compile. This says those in words. Validation still uses the original.
 */
export function forGrammar(root: ObjectSchema): GrammarForm {
  const moved: GrammarForm['moved'] = [];
  const convert = (schema: SubSchema, path: string): SubSchema => {
    if (typeof schema === 'boolean') return schema;
    const copy = mapSubschemas(withoutRefField(schema), (child, at) =>
      convert(at.includes('/', 1) ? asObject(child) : child, path + at),
    );
    const keywords = refusedKeywords(copy);
    if (keywords.length === 0) return copy;
    moved.push({ path, keywords });
    const words = keywords.map((keyword) => `${keyword}: ${preview(copy[keyword], 400)}`);
    for (const keyword of keywords) delete copy[keyword];
    return withRemark(copy, words.join(', '));
  };
  return { schema: convert(root, '') as ObjectSchema, moved };
}

export function withRemark(schema: JsonSchema, remark: string): JsonSchema {
  return { ...schema, description: [schema.description, `(${remark})`].filter(Boolean).join(' ') };
}

/** A field, a branch or a definition may not be a bare `true` or `false`. */
function asObject(schema: SubSchema): JsonSchema {
  if (typeof schema !== 'boolean') return schema;
  return schema ? {} : { not: {} };
}

/** Any key named `$ref` is taken for a reference, even a field's name, as SCIM has. */
function withoutRefField(schema: JsonSchema): JsonSchema {
  const { $ref: field, ...properties } = schema.properties ?? {};
  if (field === undefined) return schema;
  const need = schema.required?.includes('$ref') ? 'required' : 'optional';
  const required = (schema.required ?? []).filter((name) => name !== '$ref');
  return withRemark(
    { ...schema, properties, required, additionalProperties: true },
    `also takes the ${need} field "$ref": ${preview(field, 400)}`,
  );
}

function refusedKeywords(schema: JsonSchema): string[] {
  const counts = COUNTS.filter((keyword) => Number(schema[keyword]) > MAX_REPEATS);
  const bounds = BOUNDS.filter((keyword) => Math.abs(Number(schema[keyword])) > 2 ** 53);
  const data = Object.keys(schema).filter(
    (keyword) => !SUBSCHEMA_KEYWORDS.has(keyword) && holdsRefKey(schema[keyword]),
  );
  const { pattern } = schema;
  const isPlain = typeof pattern !== 'string' || compiles(pattern);
  return [...(isPlain ? [] : ['pattern']), ...counts, ...bounds, ...data];
}

function holdsRefKey(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return '$ref' in value || Object.values(value).some(holdsRefKey);
}

/** Anchored at both ends, and made of plain characters, plain classes, groups and small counts. */
function compiles(pattern: string): boolean {
  const body = /^\^(.+)\$$/.exec(pattern)?.[1];
  if (body === undefined) return false;
  let rest = body
    .replace(/\[[\w .,:@/+=#-]+\]|\\[.+*?()]/g, 'x')
    .replace(/\{\d\d?(,\d{0,2})?\}/g, '*');
  if (/(^|[(|*+?])[*+?]|[(|][|)]/.test(rest)) return false;
  for (let before = ''; before !== rest;) {
    [before, rest] = [rest, rest.replace(/\([\w ,:@/=#*+?|-]+\)/g, 'x')];
  }
  return /^[\w ,:@/=#*+?-]+$/.test(rest);
}
