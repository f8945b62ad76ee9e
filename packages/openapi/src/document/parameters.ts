import { HTTP_TOKEN, type Operation } from './operations';
import type { Part } from './part';
import { isSwagger } from './version';

const STYLES = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form', 'cookie'],
} as const;

export type Location = keyof typeof STYLES;

/** How a value is written. `json` and `tabDelimited` stand for `content` and Swagger's `tsv`. */
export interface Serialization {
  style: (typeof STYLES)[Location][number] | 'tabDelimited' | 'json';
  explode: boolean;
}

export interface Parameter extends Serialization {
  name: string;
  in: Location;
  required: boolean;
  description: string | undefined;
  schema: Part;
}

export const PATH_VARIABLE = /\{([^{}]+)\}/g;

const DELIMITED = { ssv: 'spaceDelimited', tsv: 'tabDelimited', pipes: 'pipeDelimited' } as const;
const NOT_SCHEMA = ['name', 'in', 'required', 'collectionFormat', 'allowEmptyValue', 'schema'];

/** The path's and the operation's own parameters as written, with the latter overriding. */
export function declaredParameters({ part, shared }: Operation): Part[] {
  const byIdentity = new Map<string, Part>();
  const locations = isSwagger(part) ? ['body', 'formData'] : ['querystring'];
  for (const item of [...shared('parameters').items(), ...part.get('parameters').items()]) {
    const parameter = item.resolved();
    const location = parameter.get('in').oneOf([...Object.keys(STYLES), ...locations]);
    const isOnlyOne = location === 'body' || location === 'querystring';
    const name = isOnlyOne ? '' : parameter.get('name').requiredText();
    byIdentity.set(`${location} ${location === 'header' ? name.toLowerCase() : name}`, parameter);
  }
  return [...byIdentity.values()];
}

export function readParameters(operation: Operation): Parameter[] {
  const declared = declaredParameters(operation)
    .filter((part) => Object.hasOwn(STYLES, part.get('in').requiredText()))
    .map(readParameter);
  // The template decides what a path needs: documents often forget to declare a variable.
  const variables = Array.from(operation.path.matchAll(PATH_VARIABLE), ([, name]) => name);
  const inPath = [...new Set(variables)].map(
    (name) =>
      declared.find((parameter) => parameter.in === 'path' && parameter.name === name) ??
      readParameter(operation.part.withValue({ name, in: 'path', schema: { type: 'string' } })),
  );
  return [...inPath, ...declared.filter((parameter) => parameter.in !== 'path')];
}

function readParameter(part: Part): Parameter {
  const name = part.get('name').requiredText();
  const location = part.get('in').value as Location;
  if (location === 'header' && !HTTP_TOKEN.test(name)) {
    throw part.get('name').mustBe('a valid header name');
  }
  const [mediaType, content] = part.get('content').entries()[0] ?? [];
  return {
    name,
    in: location,
    required: location === 'path' || (part.get('required').flag() ?? false),
    description: part.get('description').text(),
    schema: content?.resolved().get('schema') ?? schemaOf(part),
    ...(mediaType?.includes('json')
      ? { style: 'json', explode: false }
      : readSerialization(part, location)),
  };
}

/** Swagger writes a parameter's schema in among its other fields. */
export function schemaOf(parameter: Part): Part {
  const schema = parameter.get('schema');
  if (schema.exists || !isSwagger(parameter)) return schema;
  const keywords = Object.entries(parameter.record()).filter(([key]) => !NOT_SCHEMA.includes(key));
  return parameter.withValue(Object.fromEntries(keywords));
}

export function readSerialization(part: Part, location: Location): Serialization {
  const styles = STYLES[location];
  if (isSwagger(part)) {
    const given = part.get('collectionFormat');
    const format = given.exists ? given.oneOf(['csv', 'multi', 'ssv', 'tsv', 'pipes']) : 'csv';
    if (format !== 'csv' && format !== 'multi') return { style: DELIMITED[format], explode: false };
    return { style: styles[0], explode: format === 'multi' };
  }
  const style = part.get('style').exists ? part.get('style').oneOf(styles) : styles[0];
  return { style, explode: part.get('explode').flag() ?? (style === 'form' || style === 'cookie') };
}
