import { checkTools, defineTool, ToolRegistry } from 'toolwright';
import { wireFormat } from 'toolwright/kit';
import { z } from 'zod';
import { object } from '../support';

const registryOf = (params) =>
  new ToolRegistry().register(defineTool({ name: 't', description: 'd', params, run: (a) => a }));
const found = (registry, format, options = {}) =>
  checkTools(registry, { formats: [format], ...options }).findings.map(
    ({ code, path }) => `${code} ${path}`,
  );
const requiring = (properties, rest = {}) =>
  object(properties, { required: Object.keys(properties), ...rest });

describe('strict mode', () => {
  it('gives Anthropic one branch for each type of an enum', () => {
    const registry = registryOf(object({ unit: { enum: ['c', 0, 'f', null] } }));
    const [{ strict, input_schema }] = registry.getSchemas('anthropic', { strict: true });
    expect(strict).toBe(true);
    expect(input_schema.properties.unit).toEqual({
      anyOf: [
        { type: 'string', enum: ['c', 'f'] },
        { type: 'number', enum: [0] },
        { type: 'null' },
      ],
    });
  });

  it.each([
    [{ size: { enum: ['13"', '15'] } }, '/properties/size'],
    [{ size: { const: 'a\nb' } }, '/properties/size'],
    [{ size: { type: 'array', items: { enum: ['\t'] } } }, '/properties/size/items'],
    [{ 'size"': { type: 'string' } }, ''],
  ])('is left on OpenAI alone for %j', (properties, path) => {
    const registry = registryOf(requiring(properties));
    expect(registry.getSchemas('openai-responses', { strict: true })[0].strict).toBe(false);
    expect(registry.getSchemas('anthropic', { strict: true })[0].strict).toBe(true);
    expect(found(registry, 'openai-chat')).toEqual([`not_strict ${path}`]);
  });
});

describe('a reference loop on Gemini', () => {
  const [a, b] = [{ $ref: '#/$defs/A' }, { $ref: '#/$defs/B' }];
  const either = (one) => ({ anyOf: [{ type: 'string' }, one] });
  const withDefinitions = ($defs) => registryOf(requiring({ a }, { $defs }));
  const shown = (registry) =>
    registry.getSchemas('gemini')[0].functionDeclarations[0].parametersJsonSchema.$defs;

  it('is opened at a required field, which calls must still send', async () => {
    const registry = withDefinitions({ A: either(b), B: requiring({ key: {}, not: a }) });
    expect(shown(registry)).toMatchObject({
      A: either(b),
      B: { required: ['key'], properties: { not: a }, description: '(also required: not)' },
    });
    expect(found(registry, 'gemini')).toEqual(['loop_loosened /$defs/B/properties/not']);
    const result = await registry.call({ name: 't', arguments: { a: { key: 1 } } });
    expect(result.error.code).toBe('invalid_arguments');
  });

  it('is opened at an array that may not be empty, and only there', () => {
    const all = { type: 'array', items: a };
    const registry = withDefinitions({ A: either(requiring({ all: { ...all, minItems: 2 } })) });
    expect(shown(registry).A).toEqual(
      either(requiring({ all: { ...all, description: '(minItems: 2)' } })),
    );
  });

  it('is cut at the values of a map', () => {
    const [json] = Object.values(shown(registryOf(z.object({ value: z.json() }))));
    expect(json.anyOf.at(-1).additionalProperties).toEqual({});
    expect(json.anyOf.at(-2).items).toHaveProperty('$ref');
  });

  it('stays if it can be left', () => {
    const $defs = { A: requiring({ b }), B: object({ a }) };
    expect(shown(withDefinitions($defs))).toEqual($defs);
    expect(found(withDefinitions($defs), 'gemini')).toEqual([]);
  });
});

describe("llama.cpp's grammar", () => {
  const shown = (field) =>
    wireFormat('openai-chat').writeTools(
      [{ name: 't', description: 'd', parameters: object({ list: { items: field } }) }],
      { grammar: true },
    )[0].function.parameters.properties.list.items;

  it.each(['^[a-z0-9_-]+$', '^(red|green)-[0-9]{1,3}$', '^v[0-9]\\.[0-9]$'])(
    'keeps %s',
    (pattern) => expect(shown({ pattern })).toEqual({ pattern }),
  );

  it.each([
    ...['[a-z]+=[a-z]+', '^abc', '^a|b$', '^a$|^b$', '^\\d+$', '^[\\w-]+$', '^a\\/b$', '^.*$'],
    ...['^(?!x)a$', '^(?:a)$', '^a+?$', '^a{1,5000}$', '^[^a]+$', '^$', '^(a|)+$', '^(|a)+$'],
  ])('is told %s in words', (pattern) => {
    expect(shown({ pattern, description: 'A label.' })).toEqual({
      description: `A label. (pattern: ${JSON.stringify(pattern)})`,
    });
  });

  it('is told a large count in words', () => {
    expect(shown({ minLength: 1, maxLength: 65_536 })).toEqual({
      minLength: 1,
      description: '(maxLength: 65536)',
    });
  });

  it('is told the bounds of a 64-bit integer in words', () => {
    expect(shown({ minimum: -(2 ** 63), exclusiveMaximum: 1e30, maximum: 2 ** 31 })).toEqual({
      maximum: 2 ** 31,
      description: '(minimum: -9223372036854776000, exclusiveMaximum: 1e+30)',
    });
  });

  it('gets no field or branch that is a bare true or false', () => {
    const properties = { any: true, none: false, either: { anyOf: [true] } };
    expect(shown({ properties, additionalProperties: false })).toEqual({
      properties: { any: {}, none: { not: {} }, either: { anyOf: [{}] } },
      additionalProperties: false,
    });
  });

  it('is told in words of a key named $ref that is no reference', () => {
    expect(shown({ examples: [{ $ref: 'a' }] })).toEqual({
      description: '(examples: [{"$ref":"a"}])',
    });
    expect(
      shown({ properties: { id: {}, $ref: { type: 'string' } }, required: ['id', '$ref'] }),
    ).toEqual({
      properties: { id: {} },
      required: ['id'],
      additionalProperties: true,
      description: '(also takes the required field "$ref": {"type":"string"})',
    });
    expect(shown({ $ref: '#/$defs/a' })).toEqual({ $ref: '#/$defs/a' });
  });

  it('is checked on request', () => {
    const registry = registryOf(requiring({ id: { type: 'string', pattern: '\\d' } }));
    expect(found(registry, 'openai-chat')).toEqual([]);
    expect(found(registry, 'openai-chat', { server: 'llama.cpp' })).toEqual([
      'not_in_grammar /properties/id',
    ]);
    expect(() => checkTools(registry, { server: 'llama' })).toThrow('must be "llama.cpp"');
  });
});
