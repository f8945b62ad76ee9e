import { isRecord, type JsonSchema } from '../../../core/src';
import type { FieldEncoding } from '../document/body';
import type { Part } from '../document/part';
import { isAtLeast31 } from '../document/version';
import { composition } from './composition';

/** How a model gives a file. It is always content: no path is ever opened. */
export type FileValue =
  string | { content: string; encoding?: 'text' | 'base64'; filename?: string; mediaType?: string };

/** Bounded, as a pattern that may be slow is not checked on a long text. */
const MEDIA_TYPE = '^[A-Za-z0-9_.+-]{1,127}/[A-Za-z0-9_.+-]{1,127}$';

export const FILE_SCHEMA: JsonSchema = {
  anyOf: [
    { type: 'string', description: "The file's content as text, not a path." },
    {
      type: 'object',
      properties: {
        content: { type: 'string' },
        encoding: { type: 'string', enum: ['text', 'base64'] },
        filename: { type: 'string' },
        mediaType: { type: 'string', pattern: MEDIA_TYPE },
      },
      required: ['content'],
      additionalProperties: false,
    },
  ],
};

const FILE_OR_VALUE: JsonSchema = { anyOf: [...(FILE_SCHEMA.anyOf ?? []), {}] };

function isFile(schema: Part): boolean {
  return composition(schema).some((part) => {
    const { type, format, contentEncoding, contentMediaType } = part.record();
    if (type === 'file' || format === 'binary' || contentEncoding === 'binary') return true;
    return contentMediaType !== undefined && contentEncoding === undefined && type !== 'object';
  });
}

/** From 3.1 on, a part of no type is bytes, unless its encoding says otherwise. */
function isUntyped(schema: Part, encoding: FieldEncoding | undefined): boolean {
  if (!schema.exists || !isAtLeast31(schema) || encoding?.serialization) return false;
  if (encoding?.contentType?.includes('json')) return false;
  return composition(schema).every((part) => Object.keys(part.record()).every(saysNoType));
}

const saysNoType = (keyword: string) =>
  /^(x-.*|\$ref|\$comment|allOf|title|description|examples?|deprecated|writeOnly)$/.test(keyword);

/** The schema that a model gets for a multipart field, if the field holds one file or several. */
export function fileSchemaFor(field: Part, encoding?: FieldEncoding): JsonSchema | undefined {
  const schemaOf = (schema: Part) => {
    if (isFile(schema)) return FILE_SCHEMA;
    return isUntyped(schema, encoding) ? FILE_OR_VALUE : undefined;
  };
  const parts = composition(field);
  const description = parts[0]?.get('description').text();
  const own = schemaOf(field);
  if (own) return { ...own, description };
  const items = parts.map((part) => schemaOf(part.get('items'))).find(Boolean);
  return items && { type: 'array', items, description };
}

/** Tells a file from the other values that a field of no type may hold. */
export function isFileValue(value: unknown): value is FileValue {
  if (!isRecord(value)) return typeof value === 'string';
  const { content, encoding = 'text', filename = '', mediaType = 'a/b', ...others } = value;
  return (
    [content, filename, mediaType].every((text) => typeof text === 'string') &&
    (encoding === 'text' || encoding === 'base64') &&
    new RegExp(MEDIA_TYPE).test(String(mediaType)) &&
    Object.keys(others).length === 0
  );
}
