import { Type } from '@sinclair/typebox';
import { IsInt, IsOptional, IsString } from 'class-validator';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { checkTools } from 'toolwright';
import { z } from 'zod';
import { object, registryOf, string } from './tools';

const strictOf = (params, format = 'openai-responses') =>
  registryOf(params).getSchemas(format, { strict: true })[0];
const closed = (properties) =>
  object(properties, Object.keys(properties), { additionalProperties: false });
const nullableString = { type: ['string', 'null'] };
const node = { $ref: '#/$defs/Node' };
const TREE = object({ tree: node }, ['tree'], { $defs: { Node: object({ next: node }) } });

class SearchDto {
  @IsString() query;
  @IsOptional() @IsInt() limit;
}

describe('on OpenAI', () => {
  it.each([
    ['TypeBox', Type.Object({ query: Type.String(), limit: Type.Optional(Type.Integer()) })],
    ['Zod', z.object({ query: z.string(), limit: z.number().int().optional() })],
    [
      'Zod with coercion',
      z.object({ query: z.string(), limit: z.coerce.number().int().optional() }),
    ],
    ['a DTO', SearchDto],
  ])('an optional field of %s is nullable on the wire and absent in run', async (_, params) => {
    const registry = registryOf(params, { repair: false });
    const [tool] = registry.getSchemas('openai-responses', { strict: true });
    expect(tool).toMatchObject({
      strict: true,
      parameters: {
        required: ['query', 'limit'],
        properties: { limit: { type: ['integer', 'null'] } },
      },
    });
    const { origin } = await registry.call({
      name: 'echo',
      arguments: '{"query":"a","limit":null}',
    });
    expect({ ...origin }).toEqual({ query: 'a' });
  });

  it.each([
    ['an enum', { enum: ['a', 'b'] }, { ...nullableString, enum: ['a', 'b', null] }],
    ['a constant', { const: 1 }, { type: ['number', 'null'], enum: [1, null] }],
    [
      'oneOf',
      { oneOf: [string, { type: 'number' }] },
      { anyOf: [string, { type: 'number' }, { type: 'null' }] },
    ],
    ['a null default', { ...nullableString, default: null }, nullableString],
    [
      'allOf',
      { allOf: [object({ a: string }, ['a']), object({ b: string })] },
      { ...closed({ a: string, b: nullableString }), type: ['object', 'null'] },
    ],
    [
      'fields beside a union',
      object({ id: string }, ['id'], {
        anyOf: [object({ a: string }, ['a']), object({ b: string }, ['b'])],
      }),
      {
        anyOf: [
          closed({ a: string, id: string }),
          closed({ b: string, id: string }),
          { type: 'null' },
        ],
      },
    ],
    [
      'keywords that it does not take',
      { ...string, description: 'A link.', format: 'uri', minLength: 3, default: 'a:b', 'x-ui': 1 },
      { ...nullableString, description: 'A link. (format: "uri", minLength: 3, default: "a:b")' },
    ],
  ])('converts an optional field with %s', (_, field, expected) => {
    const { parameters } = strictOf(object({ field }));
    expect(parameters).toEqual(closed({ field: expected }));
    expect(toStrictJsonSchema(parameters)).toEqual(parameters);
  });

  it('keeps a tagged union strict, and drops the nulls of the branch that was meant', async () => {
    const branch = (kind) => z.object({ kind: z.literal(kind), note: z.string().optional() });
    const registry = registryOf(z.discriminatedUnion('kind', [branch('a'), branch('b')]), {
      repair: false,
    });
    expect(registry.getSchemas('openai-responses', { strict: true })[0].strict).toBe(true);
    const { origin } = await registry.call({
      name: 'echo',
      arguments: { input: { kind: 'b', note: null } },
    });
    expect(origin).toEqual({ kind: 'b' });
  });

  it('keeps recursion', () => {
    expect(strictOf(TREE).parameters.$defs.Node).toEqual(
      closed({ next: { anyOf: [node, { type: 'null' }] } }),
    );
  });

  it('makes the reason required and nullable', () => {
    const registry = registryOf(object({}), { thinkAugment: true });
    expect(
      registry.getSchemas('openai-chat', { strict: true })[0].function.parameters,
    ).toMatchObject({
      required: ['toolcall_reason'],
      properties: { toolcall_reason: nullableString },
    });
  });

  const [onlyA, onlyB] = [object({ a: string }), object({ b: string })];
  const nested = (levels) => (levels === 0 ? string : object({ in: nested(levels - 1) }, ['in']));
  const values = (count, length) =>
    Array.from({ length: count }, (_, n) => String(n).padStart(length, 'v'));

  it.each([
    ['a map', { type: 'object', additionalProperties: string }, 'names are not declared'],
    ['a free-form object', { type: 'object' }, 'names are not declared'],
    ['any value', {}, 'any type'],
    ['untyped items', { type: 'array' }, 'items have no type'],
    ['a tuple', { type: 'array', prefixItems: [string] }, 'tuple'],
    ['a null that differs from absence', nullableString, 'both optional and nullable'],
    ['an undeclared required field', object({ a: string }, ['b']), 'does not declare'],
    [
      'a conditional field',
      object({ a: string }, [], { if: { required: ['a'] }, then: object({ b: string }) }),
      'under a condition',
    ],
    ['an object constant', { const: { a: 1 } }, 'allowed value'],
    [
      'look-alike branches',
      { anyOf: [object({ a: string }), object({ b: string })] },
      'told apart',
    ],
    ['look-alikes in an inner union', { anyOf: [{ anyOf: [string, onlyA] }, onlyB] }, 'told apart'],
    [
      'look-alikes in arrays',
      { anyOf: [onlyA, onlyB].map((items) => ({ type: 'array', items })) },
      'told apart',
    ],
    [
      'look-alikes in a field',
      { anyOf: [onlyA, onlyB].map((x) => object({ x }, ['x'])) },
      'told apart',
    ],
    ['eleven levels', nested(10), '11 levels'],
    ['too many enum values', { enum: values(1001, 1) }, '1002 enum values'],
    ['a long enum', { enum: values(300, 60) }, 'in one enum'],
  ])('a tool with %s goes non-strict, unchanged, and checkTools says why', (_, field, why) => {
    const registry = registryOf(object({ field }));
    expect(registry.getSchemas('openai-chat', { strict: true })).toEqual(registry.getSchemas());
    expect(checkTools(registry, { formats: ['openai-chat'] }).findings).toMatchObject([
      { code: 'not_strict', message: expect.stringContaining(why) },
    ]);
  });

  it('goes non-strict for a recursion that merging would never finish', () => {
    const Node = object({
      left: { ...node, minProperties: 1 },
      right: { ...node, minProperties: 1 },
    });
    expect(strictOf(object({ node }, [], { $defs: { Node } })).strict).toBe(false);
  });
});

describe('on Anthropic', () => {
  it('keeps fields optional, and moves bounds into words that validation still enforces', async () => {
    const registry = registryOf(
      object({ n: { type: 'integer', minimum: 1, default: 5 }, note: nullableString }),
    );
    const properties = {
      n: { type: 'integer', default: 5, description: '(minimum: 1)' },
      note: nullableString,
    };
    expect(registry.getSchemas('anthropic', { strict: true })[0]).toEqual({
      name: 'echo',
      description: 'Echoes.',
      strict: true,
      input_schema: object(properties, [], { additionalProperties: false }),
    });
    expect((await registry.call({ name: 'echo', arguments: { n: 0 } })).error.code).toBe(
      'invalid_arguments',
    );
  });

  it('sends a recursive tool non-strict', () => {
    expect(strictOf(TREE, 'anthropic')).not.toHaveProperty('strict');
  });
});
