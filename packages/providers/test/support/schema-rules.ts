import { toStrictJsonSchema } from 'openai/lib/transform';
import { isDeepStrictEqual } from 'node:util';
import { isObject } from './server';

// The vendors' rules for schemas, written apart from the converter that they check.

export function nodesOf(schema) {
  if (!isObject(schema)) return [];
  const {
    properties = {},
    $defs = {},
    anyOf = [],
    oneOf = [],
    allOf = [],
    prefixItems = [],
  } = schema;
  const maps = [...Object.values(properties), ...Object.values($defs)];
  const children = [...maps, ...anyOf, ...oneOf, ...allOf, ...prefixItems, schema.items];
  return [schema, ...[...children, schema.additionalProperties].flatMap(nodesOf)];
}

const is = (type) => (node) => [node.type].flat().includes(type);
const FORMATS = 'date-time date time duration email hostname ipv4 ipv6 uuid'.split(' ');
const COMMON =
  'type description properties required additionalProperties items enum anyOf $ref $defs pattern format minItems';

const usesOnly = (keywords, formats) => (node) =>
  Object.keys(node).every((key) => `${COMMON} ${keywords}`.split(' ').includes(key)) &&
  (node.format === undefined || formats.includes(node.format)) &&
  Boolean(node.type ?? node.anyOf ?? node.$ref);

export const hasPlainRoot = (schema) =>
  schema.type === 'object' &&
  !['anyOf', 'oneOf', 'allOf', 'enum', 'not'].some((key) => key in schema);

export const arraysHaveItems = (schema) =>
  nodesOf(schema)
    .filter(is('array'))
    .every(({ items }) => isObject(items));

/** The `openai` package accepts the schema, and finds nothing in it to change. */
export function passesOpenAiClient(schema) {
  const inOrder = (key, value) =>
    key === 'required' && Array.isArray(value) ? value.sort() : value;
  const plain = (value) => JSON.parse(JSON.stringify(value), inOrder);
  try {
    return isDeepStrictEqual(plain(toStrictJsonSchema(schema)), plain(schema));
  } catch {
    return false;
  }
}

export function isOpenAiStrict(schema) {
  const nodes = nodesOf(schema);
  const bounds = 'minimum maximum exclusiveMinimum exclusiveMaximum multipleOf maxItems';
  return (
    passesOpenAiClient(schema) &&
    nodes.every(usesOnly(`title ${bounds}`, FORMATS)) &&
    nodes.every((node) => !node.$ref || Object.keys(node).length === 1) &&
    nodes.flatMap((node) => node.enum ?? []).length <= 1000
  );
}

export function isAnthropicStrict(schema) {
  const nodes = nodesOf(schema);
  const recurs = (node, path) =>
    nodesOf({ ...node, $defs: {} }).some(
      ({ $ref }) =>
        $ref && (path.includes($ref) || recurs(schema.$defs[$ref.slice(8)], [...path, $ref])),
    );
  return (
    nodes.every(usesOnly('default const', [...FORMATS, 'uri'])) &&
    nodes.filter(is('object')).every((node) => node.additionalProperties === false) &&
    nodes.every(
      (node) => !(node.anyOf && (node.type || node.properties)) && !(node.minItems > 1),
    ) &&
    nodes.every((node) => !(node.enum && Array.isArray(node.type))) &&
    nodes.every((node) => !/\(\?<?[=!]|\\[b1-9]/.test(node.pattern ?? '')) &&
    !recurs(schema, [])
  );
}

export function fitsAnthropicBudget(schemas) {
  const nodes = schemas.flatMap(nodesOf);
  const optional = nodes.flatMap(({ properties = {}, required = [] }) =>
    Object.keys(properties).filter((name) => !required.includes(name)),
  );
  const unions = nodes.filter((node) => node.anyOf || Array.isArray(node.type));
  return schemas.length <= 20 && optional.length <= 24 && unions.length <= 16;
}

/** A definition leads back to itself through no optional field and no array that may be empty. */
export function hasClosedLoop({ $defs = {} }) {
  const demanded = (node) => {
    if (!isObject(node)) return [];
    const { $ref, required = [], properties = {}, anyOf = [], oneOf = [], allOf = [] } = node;
    const inner = [
      ...[...anyOf, ...oneOf, ...allOf, node.additionalProperties, node.minItems && node.items],
      ...required.map((name) => properties[name]),
    ];
    return [...($ref ? [$ref.split('/').at(-1)] : []), ...inner.flatMap(demanded)];
  };
  return Object.keys($defs).some((name) => {
    const reached = new Set(demanded($defs[name]));
    for (const one of reached) for (const next of demanded($defs[one])) reached.add(next);
    return reached.has(name);
  });
}
