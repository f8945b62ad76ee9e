import { isRecord } from '../../../core/src';
import { nearestList, type Operation } from './operations';
import { declaredParameters, readSerialization, schemaOf, type Serialization } from './parameters';
import type { Part } from './part';
import { isSwagger } from './version';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
const JSON_TYPE = 'application/json';

/** In the order of preference, where an operation takes several. */
const KINDS = [
  ['json', /^application\/json\b(?!-)/i],
  ['json', /[/+]json\s*(;|$)/i],
  ['form', /^application\/x-www-form-urlencoded/i],
  ['multipart', /^multipart\//i],
  ['text', /^text\/|[/+](xml|yaml|x-ndjson|graphql)\b/i],
  ['binary', /^/],
] as const;

export interface FieldEncoding {
  serialization?: Serialization | undefined;
  contentType?: string | undefined;
}

export interface Body {
  kind: (typeof KINDS)[number][0];
  mediaType: string;
  required: boolean;
  description: string | undefined;
  schema: Part;
  encodings: Map<string, FieldEncoding>;
}

export function readBody(operation: Operation): Body | undefined {
  if (isSwagger(operation.part)) return readSwaggerBody(operation);
  const body = operation.part.get('requestBody').resolved();
  return body.exists ? readContent(body) : undefined;
}

/** A parameter of 3.2 that is the whole query. It is described, and written, as a body is. */
export function readQueryString(operation: Operation): (Body & { name: string }) | undefined {
  const whole = declaredParameters(operation).find((one) => one.get('in').value === 'querystring');
  const content = whole && readContent(whole);
  if (!whole || !content) return undefined;
  const kind = content.kind === 'json' || content.kind === 'form' ? content.kind : 'text';
  return { ...content, kind, name: whole.get('name').text() ?? '' };
}

function readContent(body: Part): Body | undefined {
  if (!body.get('content').exists) throw body.get('content').mustBe('an object of media types');
  const offered = Object.keys(body.get('content').record());
  if (offered.length === 0) return undefined;

  const chosen = preferred(offered);
  const content = body.get('content').get(chosen).resolved();
  const encodings = content.get('encoding').entries();
  return {
    ...bodyOf(body, chosen, content.get('schema')),
    encodings: new Map(encodings.map(([name, encoding]) => [name, readEncoding(encoding)])),
  };
}

function readEncoding(encoding: Part): FieldEncoding {
  const hasStyle = encoding.get('style').exists || encoding.get('explode').exists;
  const contentType = encoding.get('contentType').text()?.split(',')[0]?.trim();
  return {
    serialization: hasStyle ? readSerialization(encoding, 'query') : undefined,
    contentType: contentType?.includes('*') ? undefined : contentType,
  };
}

function readSwaggerBody(operation: Operation): Body | undefined {
  const { part } = operation;
  const declared = declaredParameters(operation);
  const consumes = nearestList(part.get('consumes'), part.root.get('consumes')).map((type) =>
    type.requiredText(),
  );
  const body = declared.find((parameter) => parameter.get('in').value === 'body');
  if (body) return bodyOf(body, preferred(consumes), body.get('schema'));

  const fields = declared.filter((parameter) => parameter.get('in').value === 'formData');
  if (fields.length === 0) return undefined;
  const nameOf = (field: Part) => field.get('name').requiredText();
  const required = fields.filter((field) => field.get('required').flag()).map(nameOf);
  const properties = Object.fromEntries(fields.map((f) => [nameOf(f), schemaOf(f).value]));
  const isMultipart =
    fields.some((field) => field.get('type').value === 'file') ||
    (consumes.includes(MULTIPART) && !consumes.includes(FORM));
  return {
    kind: isMultipart ? 'multipart' : 'form',
    mediaType: isMultipart ? MULTIPART : FORM,
    required: required.length > 0,
    description: undefined,
    schema: part.get('parameters').withValue({
      type: 'object',
      properties,
      required,
      additionalProperties: false,
    }),
    encodings: new Map(
      fields.map((field) => [nameOf(field), { serialization: readSerialization(field, 'query') }]),
    ),
  };
}

function bodyOf(body: Part, offered: string, schema: Part): Body {
  const mediaType = offered.includes('*') ? concreteType(offered, schema) : offered;
  return {
    kind: KINDS[rankOf(mediaType)]?.[0] ?? 'binary',
    mediaType,
    required: body.get('required').flag() ?? false,
    description: body.get('description').text(),
    schema,
    encodings: new Map(),
  };
}

/** A request cannot have a range such as `text/*` as its type. */
function concreteType(range: string, { value }: Part): string {
  if (range.startsWith('text/')) return 'text/plain';
  if (range.startsWith('multipart/')) return MULTIPART;
  const isBytes = isRecord(value) && value.format === 'binary';
  return /^(\*|application)\//.test(range) && !isBytes ? JSON_TYPE : 'application/octet-stream';
}

const rankOf = (mediaType: string) => KINDS.findIndex(([, pattern]) => pattern.test(mediaType));

export function preferred(mediaTypes: string[]): string {
  return mediaTypes.toSorted((a, b) => rankOf(a) - rankOf(b))[0] ?? JSON_TYPE;
}
