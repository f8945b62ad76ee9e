import fc from 'fast-check';

const FORMATS = {
  uri: 'https://example.test/a',
  url: 'https://example.test/a',
  ipv4: '192.0.2.1',
  email: 'a@example.test',
  date: '2026-01-02',
  'date-time': '2026-01-02T03:04:05Z',
  uuid: '123e4567-e89b-42d3-a456-426614174000',
};

/** Arguments that should fit a schema, and near misses: each field absent, mistyped or too far. */
export function argumentsFor(root) {
  const [least, most] = [false, true].map((isFull) => sample(root, root, isFull, 0));
  const misses = Object.entries(root.properties ?? {}).flatMap(([name, field]) => {
    const { [name]: _, ...without } = least;
    const values = [
      typeof most[name] === 'string' ? 7 : 'seven',
      null,
      ...(field.enum ? ['not in the list'] : []),
      ...(field.type === 'integer' ? [1.5] : []),
      ...(field.type === 'array' ? [[[]]] : []),
      ...(field.minimum === undefined ? [] : [field.minimum - 1]),
      ...(field.maximum === undefined ? [] : [field.maximum + 1]),
    ];
    const changed = values.map((value) => ({ ...least, [name]: value }));
    return name in least ? [without, ...changed] : changed;
  });
  return [least, most, { ...least, undeclared: 1 }, ...misses];
}

function sample(schema, root, isFull, depth) {
  const child = (part) => sample(part ?? {}, root, isFull && depth < 4, depth + 1);
  if (schema.$ref) {
    const keys = schema.$ref.split('/').slice(1);
    return child(keys.reduce((part, key) => part[key], root));
  }
  if ('const' in schema) return schema.const;
  if (schema.enum) return schema.enum[0];
  const [branch] = schema.anyOf ?? schema.oneOf ?? schema.allOf ?? [];
  if (branch) {
    const { anyOf: _any, oneOf: _one, allOf: _all, ...rest } = schema;
    return child({ ...rest, ...branch });
  }
  switch ([schema.type].flat()[0] ?? (schema.properties ? 'object' : 'string')) {
    case 'object': {
      const names = isFull ? Object.keys(schema.properties ?? {}) : (schema.required ?? []);
      return Object.fromEntries(names.map((name) => [name, child(schema.properties?.[name])]));
    }
    case 'array':
      return Array.from({ length: schema.minItems || 1 }, () => child(schema.items));
    case 'integer':
    case 'number':
      return Math.min(Math.max(schema.minimum ?? 0, 1), schema.maximum ?? Infinity);
    case 'boolean':
      return true;
    case 'null':
      return null;
    default:
      if (!schema.pattern) return FORMATS[schema.format] ?? 'a'.repeat(schema.minLength || 1);
      return fc.sample(fc.stringMatching(new RegExp(schema.pattern)), { seed: 1, numRuns: 1 })[0];
  }
}
