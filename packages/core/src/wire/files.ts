import { preview } from '../support/text';
import type { ContentPart, FilePart, TextPart } from '../types/messages';

const TEXT_TYPE = /^text\/|^application\/(.+\+)?(json|xml|(x-)?(yaml|ndjson)|toml|sql|javascript)$/;

/** Whether a file's media type says that it is a PDF. */
export const isPdf = ({ mediaType }: FilePart): boolean => mediaType === 'application/pdf';

const labelOf = ({ name, mediaType }: FilePart) =>
  `${name ? `${preview(name, 200)} ` : ''}of type ${preview(mediaType, 200)}`;

/** Words that take the place of a file that the model cannot read. */
export function fileNote(file: FilePart): TextPart {
  const text = `[The file ${labelOf(file)} was left out, as this model cannot read it.]`;
  return { type: 'text', text };
}

/** A file in the form that most models read: text as text, and a picture as an image. */
export function plainestForm(given: FilePart): ContentPart {
  const mediaType = given.mediaType.replace(/;.*/s, '').trim().toLowerCase();
  const file = { ...given, mediaType };
  if (mediaType.startsWith('image/')) return { type: 'image', mediaType, data: file.data };
  const text = TEXT_TYPE.test(mediaType) ? decode(file.data) : undefined;
  if (text === undefined) return file;
  return { type: 'text', text: `[The file ${labelOf(file)}:]\n${text}\n[End of the file.]` };
}

/** Nothing, if it is not UTF-8 in base64. */
function decode(base64: string): string | undefined {
  const { toByteArray } = require('base64-js') as typeof import('base64-js');
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(toByteArray(base64));
  } catch {
    return undefined;
  }
}
