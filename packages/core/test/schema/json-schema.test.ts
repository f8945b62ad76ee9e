import { definitionError, echo, object } from '../support';

const [STRING, NUMBER] = [{ type: 'string' }, { type: 'number' }];

describe('roots', () => {
  it.each([[undefined], [{ type: 'null' }]])('%p takes no input', async (params) => {
    const { call, runs, schema } = echo(params);
    expect(schema).toEqual({ type: 'object', properties: {}, additionalProperties: false });
    for (const empty of ['', '{}', undefined, 'null']) await call(empty);
    for (const filled of [{ a: 1 }, '[1]', '5'])
      expect(await call(filled)).toFailWith('invalid_arguments');
    expect(runs).toEqual([[], [], [], []]);
  });

  it.each([
    [{ properties: { a: STRING } }],
    [{ $ref: '#/definitions/A', definitions: { A: object({ a: STRING }) } }],
    [{ allOf: [object({ a: STRING })] }],
    [{ type: 'object' }],
    [{}],
  ])('%j is an object', async (params) => {
    const { call, schema } = echo(params);
    expect(schema.type).toBe('object');
    expect(await call({ a: 'x' })).toSucceedWith({ a: 'x' });
    expect(await call('[]')).toFailWith('invalid_arguments', 'expected an object');
  });

  it.each([
    [STRING, 'text', 5],
    [NUMBER, 0, 'five'],
    [{ type: 'boolean' }, false, 0],
    [{ type: 'array', items: NUMBER }, [1, 2], {}],
    [{ enum: ['a', null] }, null, 'b'],
  ])('%j is wrapped for models only', async (params, good, bad) => {
    const { call, schema, registry } = echo(params);
    expect(schema).toMatchObject({ properties: { input: params }, required: ['input'] });
    expect(await call({ input: good })).toSucceedWith(good);
    expect(await call({ input: bad })).toRejectArgument('input');
    expect(await call({ input: good, other: 1 })).toRejectArgument('other');
    expect(await call({})).toRejectArgument('input');
    expect(await registry.get('echo').call(good)).toSucceedWith(good);
  });

  it('advertises and calls every branch of a union of objects', async () => {
    const branch = (kind, field, schema) =>
      object({ kind: { const: kind }, [field]: schema }, { required: ['kind', field] });
    const anyOf = [branch('say', 'input', STRING), branch('wait', 'ms', NUMBER)];
    const { call, schema, registry } = echo({ anyOf });
    expect(schema.properties.input).toEqual({ anyOf });
    for (const input of [
      { kind: 'say', input: 'hi' },
      { kind: 'wait', ms: 1 },
    ]) {
      expect(await call({ input })).toSucceedWith(input);
      expect(await registry.get('echo').call(input)).toSucceedWith(input);
    }
    expect(await call({ input: { kind: 'wait', ms: [] } })).toRejectArgument('input/ms');
    const bare = await call({ kind: 'wait', ms: 1 });
    expect(bare.meta.repairs).toEqual([{ kind: 'missing_wrapper', path: '' }]);
  });
});

it.each([
  ['a draft-04 exclusive bound', { minimum: 0, exclusiveMinimum: true }, 1, 0],
  ['a draft-04 inclusive bound', { maximum: 1, exclusiveMaximum: false }, 1, 2],
  ['a draft-03 required flag', object({ a: { required: true } }), { a: 1 }, {}],
  ['an items array', { items: [STRING], additionalItems: NUMBER }, ['a', 1], ['a', 'b']],
  [
    'dependencies',
    { dependencies: { a: ['b'], c: { required: ['d'] } } },
    { a: 1, b: 1 },
    { c: 1 },
  ],
  ['nullable', { type: 'string', enum: ['a'], nullable: true }, null, 'b'],
  ['a pattern that only the older syntax allows', { pattern: '^a\\-b\\_$' }, 'a-b_', 'ab'],
  ['a Unicode pattern', { pattern: '^\\p{L}+$' }, 'Åse', '1'],
  ['a known format', { format: 'date' }, '2026-01-02', '2026-13-02'],
  ['a URL on a private network', { format: 'url' }, 'http://10.0.0.1/a', 'nowhere'],
  ['an unknown format and keyword', { type: 'string', format: 'sku', 'x-note': 1 }, 'x', []],
  ['an object as a constant', { const: { length: 0 } }, { length: 0 }, { toString: 0 }],
  ['a list in an enum', { enum: [[], 1] }, [], { length: 0 }],
  [
    'a lone surrogate as a name',
    { additionalProperties: NUMBER },
    { '\ud800': 1 },
    { '\ud800': [] },
  ],
  ['a decimal multipleOf', { multipleOf: 0.01 }, 19.99, 0.001],
  ['an anchor', { $ref: '#n', $defs: { n: { $anchor: 'n', type: 'number' } } }, 1, []],
  ['an escaped pointer', { $ref: '#/$defs/a~1b%20c', $defs: { 'a/b c': NUMBER } }, 1, []],
  [
    'unevaluatedProperties over a reference',
    { $ref: '#/$defs/a', unevaluatedProperties: false, $defs: { a: object({ a: {} }) } },
    { a: 1 },
    { b: 1 },
  ],
  [
    'uniqueItems, whatever the order of keys',
    { uniqueItems: true },
    [1, '1'],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
  ],
])('reads %s', async (_, field, good, bad) => {
  const $schema = 'http://json-schema.org/draft-04/schema#';
  const { call } = echo(object({ field }, { $schema, required: ['field'] }));
  expect(await call({ field: good })).toSucceedWith({ field: good });
  expect(await call({ field: bad })).toFailWith('invalid_arguments');
});

it('lets two tools share an $id, and neither changes nor follows the given schema', async () => {
  const schemas = [STRING, NUMBER].map((a) => object({ a: { ...a } }, { $id: 'same' }));
  const [first, second] = schemas.map((params) => echo(params));
  expect(first.schema).not.toHaveProperty('$id');
  expect(schemas[0]).toEqual(object({ a: STRING }, { $id: 'same' }));
  schemas[0].properties.a.type = 'null';
  expect(await first.call({ a: 'x' })).toSucceed();
  expect(await second.call({ a: 'x' })).toRejectArgument('a');
});

it('tells fields from keywords and from what objects inherit', async () => {
  const properties = {
    constructor: STRING,
    toString: STRING,
    id: STRING,
    nullable: STRING,
    required: STRING,
  };
  const { call, schema } = echo(object(properties));
  expect(schema.properties).toEqual(properties);
  expect(await call({})).toSucceed();
  expect(await echo(object(properties, { required: ['toString'] })).call({})).toRejectArgument(
    'toString',
  );
});

const selfHolding = object({});
selfHolding.properties.self = selfHolding;

it.each([
  ['#/properties/a/type', object({ a: { type: 'float' } })],
  ['#/properties/a must be a schema', object({ a: 'string' })],
  ['#/required', object({}, { required: 'a' })],
  ['regular expression', object({ a: { pattern: '(' } })],
  ['#/properties/a/minimum', object({ a: { minimum: '1' } })],
  ['a part of this schema', object({ a: { $ref: 'other.json' } })],
  ['a part of this schema', object({ a: { $ref: '#/$defs/%ff' } })],
  ['refers to itself', { anyOf: [{ $ref: '#' }] }],
  ['refers to itself', { not: { $ref: '#' } }],
  ['contains itself', selfHolding],
  ['a schema or a DTO class', 'string'],
])('refuses a malformed schema: %s', (message, params) => {
  const error = definitionError(() => echo(params));
  expect(error).toMatchObject({
    code: 'invalid_schema',
    message: expect.stringContaining(message),
  });
});

describe('defaults', () => {
  it('fill a copy, at any depth, and only when they are valid', async () => {
    const page = object({ size: { default: 10 } }, { default: {} });
    const { call } = echo(
      object({ page, bad: { ...STRING, default: null }, tags: { default: [] } }),
    );
    const given = Object.freeze({});
    (await call(given)).origin.tags.push('changed');
    expect((await call(given)).origin).toEqual({ page: { size: 10 }, tags: [] });
  });

  it('come only from the branch that matches', async () => {
    const branch = (kind, field) => object({ [field]: { default: 1 }, kind: { const: kind } });
    const { call } = echo(
      object({ list: { items: { anyOf: [branch('a', 'x'), branch('b', 'y')] } } }),
    );
    const { origin } = await call({ list: [{ kind: 'b' }, { kind: 'a' }, { kind: 'b' }] });
    expect(origin.list).toEqual([
      { kind: 'b', y: 1 },
      { kind: 'a', x: 1 },
      { kind: 'b', y: 1 },
    ]);
  });

  it('stay out where they would make valid arguments invalid', async () => {
    const oneOf = [{ required: ['id'] }, { required: ['name'] }];
    const { call } = echo(object({ id: NUMBER, name: { default: 'x' } }, { oneOf }));
    expect(await call({ id: 1 })).toSucceedWith({ id: 1 });
  });

  it('end for a recursive type', async () => {
    expect(await echo(object({ next: { $ref: '#', default: {} } })).call({})).toSucceed();
  });
});

it('follows if, then and else for defaults and for issues', async () => {
  const { call } = echo({
    ...object({ post: { type: 'boolean' } }),
    if: object({ post: { const: true } }),
    then: object({ address: STRING }, { required: ['address'] }),
    else: object({ shop: { default: 'main' } }),
  });
  expect(await call({ post: true })).toRejectArgument('address');
  expect(await call({ post: false })).toSucceedWith({ post: false, shop: 'main' });
});

it('tells the model the path, what was expected and what came', async () => {
  const item = object(
    { unit: { enum: ['c', 'f'] }, n: { minimum: 1 } },
    { additionalProperties: false },
  );
  const { call } = echo(object({ city: STRING, items: { items: item } }, { required: ['city'] }));
  const { error, resultForLlm } = await call({ items: [{ unit: 'k', n: 0, 'a/b': 1 }] });
  expect(error.issues).toEqual([
    { path: '/city', expected: 'string (required)', received: 'nothing' },
    { path: '/items/0/unit', expected: '"c" or "f"', received: '"k"' },
    { path: '/items/0/n', expected: 'a value that must be >= 1', received: '0' },
    { path: '/items/0/a~1b', expected: 'no such field (the fields are unit, n)', received: '1' },
  ]);
  expect(resultForLlm).toContain('- /items/0/unit: expected "c" or "f", got "k"');
});
