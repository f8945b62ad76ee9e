import type { JsonSchema } from '../../../core/src';
import type { Part } from '../document/part';
import { composition } from './composition';

/** How a model gives a file. It is always content: no path is ever opened. */
export type FileValue =
  string | { content: string; encoding?: 'text' | 'base64'; filename?: string; mediaType?: string };

export const FILE_SCHEMA: JsonSchema = {
  anyOf: [
    { type: 'string', description: "The file's content as text, not a path." },
    {
      type: 'object',
      properties: {
        content: { type: 'string' },
        encoding: { type: 'string', enum: ['text', 'base64'] },
        filename: { type: 'string' },
        mediaType: { type: 'string', pattern: '^[\\w.+-]+/[\\w.+-]+$' },
      },
      required: ['content'],
      additionalProperties: false,
    },
  ],
};

function isFile(schema: Part): boolean {
  return composition(schema).some((part) => {
    const { type, format, contentEncoding, contentMediaType } = part.record();
    if (type === 'file' || format === 'binary' || contentEncoding === 'binary') return true;
    return contentMediaType !== undefined && contentEncoding === undefined && type !== 'object';
  });
}

/** The schema that a model gets for a multipart field, if the field holds one file or several. */
export function fileSchemaFor(field: Part): JsonSchema | undefined {
  const parts = composition(field);
  const description = parts[0]?.get('description').text();
  if (isFile(field)) return { ...FILE_SCHEMA, description };
  const holdsFiles = parts.some((part) => isFile(part.get('items')));
  return holdsFiles ? { type: 'array', items: FILE_SCHEMA, description } : undefined;
}
