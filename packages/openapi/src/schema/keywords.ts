import { clip, type JsonSchema, toArray } from '../../../core/src';

/** Keywords that are of no use to a model, or that are dealt with apart. */
const DROPPED = new Set([
  ...['example', 'examples', 'xml', 'externalDocs', 'discriminator', 'readOnly', 'writeOnly'],
  ...['collectionFormat', '$ref', '$defs', 'definitions', 'default'],
]);

const BOUND = /^((min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/;

export function isKept(keyword: string, value: unknown): boolean {
  if (DROPPED.has(keyword) || keyword.startsWith('x-')) return false;
  if (keyword === 'const') return true;
  return Array.isArray(value) ? value.length > 0 : value !== null && value !== undefined;
}

/** Finishes one level of a schema whose kept keywords have been copied from `source`. */
export function respell(schema: JsonSchema, source: Record<string, unknown>): void {
  if (schema.type === 'file') schema.type = 'string';
  if (source['x-nullable'] === true) schema.nullable = true;
  for (const [keyword, value] of Object.entries(schema)) {
    const isQuotedNumber = typeof value === 'string' && /^-?(\d+|\d*\.\d+)$/.test(value);
    if (isQuotedNumber && BOUND.test(keyword)) schema[keyword] = Number(value);
  }
  // Unquoted in YAML, the choices of a string can come out as numbers, and `null` as no type.
  if (Array.isArray(schema.type)) schema.type = schema.type.map(String);
  if (Array.isArray(schema.enum) && toArray(schema.type).join() === 'string') {
    schema.enum = schema.enum.map((one) => (typeof one === 'object' ? one : String(one)));
  }
  // As a keyword it would be filled in and sent, and a PATCH would reset what it did not mention.
  if (source.default !== undefined && source.default !== null) {
    const note = `Default: ${clip(JSON.stringify(source.default), 200)}.`;
    schema.description = joinText(schema.description, note);
  }
}

export function joinText(first: string | undefined, second: string | undefined) {
  if (!first || !second) return first || second;
  return second.includes(first) ? second : `${String(first).trimEnd()}\n${second}`;
}
