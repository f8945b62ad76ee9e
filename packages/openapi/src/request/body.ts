import { isRecord } from '../../../core/src';
import { UnsendableValue } from '../errors';
import type { PlannedBody } from '../plan';
import { type FileValue, isFileValue } from '../schema/files';
import { fromBase64, joinBytes, toBytes } from './bytes';
import { joinPairs, type Pair, percentEncode, textOf, toJson, toPairs, verbatim } from './styles';

export interface Payload {
  contentType: string;
  content: string | Uint8Array;
}

interface FormPart {
  name: string;
  content: string | Uint8Array;
  filename?: string;
  contentType?: string | undefined;
}

export function encodeBody(body: PlannedBody, value: unknown): Payload {
  const contentType = body.mediaType;
  switch (body.kind) {
    case 'json':
      return { contentType, content: toJson(value) };
    case 'text':
      return { contentType, content: textOf(value) };
    case 'binary':
      return { contentType, content: readFile(value as FileValue).content };
    case 'form': {
      const pairs = givenFields(value).flatMap(([name, field]) =>
        fieldPairs(body, name, field, percentEncode),
      );
      return { contentType, content: joinPairs(pairs, '&') };
    }
    case 'multipart': {
      const parts = givenFields(value).flatMap(([name, field]) => fieldParts(body, name, field));
      return joinParts(parts, contentType);
    }
  }
}

function givenFields(value: unknown): [string, unknown][] {
  return Object.entries(value ?? {}).filter(([, field]) => field !== null && field !== undefined);
}

/** With no style given, a list repeats its name and an object is JSON. */
function fieldPairs(body: PlannedBody, name: string, value: unknown, encode = verbatim): Pair[] {
  const { serialization, contentType } = body.encodings.get(name) ?? {};
  if (serialization === undefined) {
    const isWhole = contentType?.includes('json') && typeof value === 'object';
    return (isWhole ? [value] : [value].flat()).map((item) => [name, encode(textOf(item))]);
  }
  const pairs = toPairs(name, value, serialization, encode);
  refuseTakenNames(pairs, name, body.withheld);
  return pairs;
}

/** Servers may read `Id` and `id[]` as `id`. */
export function stemOf(name: string): string {
  return name.replace(/\[.*/s, '').toLowerCase();
}

/** The keys of an exploded object become names of their own, which must not be another's. */
export function refuseTakenNames(
  pairs: Pair[],
  own: string | undefined,
  taken: readonly string[],
): void {
  const others = new Set(taken.map(stemOf));
  if (own !== undefined) others.delete(stemOf(own));
  const clash = pairs.find(([name]) => others.has(stemOf(name)));
  if (clash) throw new UnsendableValue('an object with no key of another parameter', clash[0]);
}

function fieldParts(body: PlannedBody, name: string, value: unknown): FormPart[] {
  const declaredType = body.encodings.get(name)?.contentType;
  const items = [value].flat();
  if (body.files.includes(name) && items.every(isFileValue)) {
    return items.map((given) => {
      const { content, filename = name, mediaType = declaredType } = readFile(given);
      return { name, content, filename, contentType: mediaType ?? 'application/octet-stream' };
    });
  }
  const isJson = items.some(isRecord) && !body.encodings.get(name)?.serialization;
  const contentType = declaredType ?? (isJson ? 'application/json' : undefined);
  return fieldPairs(body, name, value).map(([name, content]) => ({ name, content, contentType }));
}

function readFile(given: FileValue) {
  const file = typeof given === 'string' ? { content: given } : given;
  const content = file.encoding === 'base64' ? fromBase64(file.content) : toBytes(file.content);
  if (!content) throw new UnsendableValue('a file whose content is base64', file.content);
  return { ...file, content };
}

/** `FormData` would rewrite line breaks, and cannot give a type to a part that is no file. */
function joinParts(parts: FormPart[], mediaType: string): Payload {
  const boundary = crypto.randomUUID();
  const quote = (text: string) => `"${text.replace(/["\\\p{Cc}]/gu, encodeURIComponent)}"`;
  const chunks = parts.flatMap(({ name, filename, contentType, content }) => [
    `--${boundary}\r\nContent-Disposition: form-data; name=${quote(name)}`,
    filename === undefined ? '' : `; filename=${quote(filename)}`,
    contentType === undefined ? '' : `\r\nContent-Type: ${contentType}`,
    '\r\n\r\n',
    content,
    '\r\n',
  ]);
  return {
    contentType: `${mediaType}; boundary=${boundary}`,
    content: joinBytes([...chunks, `--${boundary}--\r\n`].map(toBytes)),
  };
}
