import { type JsonSchema, mapSubschemas, type SubSchema } from '../schema/json-schema';
import { preview } from '../support/text';
import type { ObjectSchema } from '../types/json-schema';

/** llama.cpp writes a rule for each repetition, and stops at 2,000, those within others included. */
const MAX_REPEATS = 256;

const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'] as const;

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
    const copy = mapSubschemas(schema, (child, at) => convert(child, path + at));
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

function refusedKeywords(schema: JsonSchema): string[] {
  const counts = COUNTS.filter((keyword) => Number(schema[keyword]) > MAX_REPEATS);
  const { pattern } = schema;
  return typeof pattern !== 'string' || compiles(pattern) ? counts : ['pattern', ...counts];
}

/** Anchored at both ends, and made of plain characters, plain classes, groups and small counts. */
function compiles(pattern: string): boolean {
  const body = /^\^(.+)\$$/.exec(pattern)?.[1];
  if (body === undefined) return false;
  let rest = body
    .replace(/\[[\w .,:@/+=#-]+\]|\\[.+*?()]/g, 'x')
    .replace(/\{\d\d?(,\d{0,2})?\}/g, '*');
  if (/(^|[(|*+?])[*+?]|\(\)/.test(rest)) return false;
  for (let before = ''; before !== rest;) {
    [before, rest] = [rest, rest.replace(/\([\w ,:@/=#*+?|-]+\)/g, 'x')];
  }
  return /^[\w ,:@/=#*+?-]+$/.test(rest);
}
