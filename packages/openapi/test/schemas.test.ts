import { bodyOf, objectOf, ref, setUp, STRING } from './support';

async function load(schema, schemas = {}, openapi = '3.0.3') {
  const api = await setUp({ root: { openapi, components: { schemas } }, ...bodyOf(schema) });
  const accepts = (...bodies) =>
    Promise.all(bodies.map(async (b) => (await api.call({ body: b })).ok));
  return { ...api, accepts };
}

test('a schema that refers to itself is finite, and validates at every depth', async () => {
  const Node = objectOf({
    size: { type: 'integer' },
    children: { type: 'array', items: ref('Node') },
  });
  const { schema, accepts } = await load(ref('Node'), { Node, Unused: objectOf({}) });
  expect(Object.keys(JSON.parse(JSON.stringify(schema)).$defs)).toEqual(['Node']);
  const nested = (size) => ({ children: [{ children: [{ size }] }] });
  expect(await accepts(nested(1), nested('big'))).toEqual([true, false]);
});

test('schemas that refer to each other', async () => {
  const schemas = { A: objectOf({ b: ref('B') }), B: objectOf({ a: ref('A'), name: STRING }) };
  const { accepts } = await load(ref('A'), schemas);
  const nested = (name) => ({ b: { a: { b: { name } } } });
  expect(await accepts(nested('x'), nested({}))).toEqual([true, false]);
});

test.each([
  [{ A: ref('A') }],
  [{ A: ref('B'), B: ref('A') }],
  [{ A: { allOf: [ref('A')] } }],
  [{ A: { oneOf: [ref('A'), STRING] } }],
  [{ A: { anyOf: [ref('B')] }, B: { oneOf: [ref('A'), STRING] } }],
])('a loop that enters no field is cut: %j', async (schemas) => {
  const { accepts } = await load(objectOf({ a: ref('A'), n: { type: 'integer' } }), schemas);
  expect(await accepts({ a: 'x' }, { a: 'x', n: 'x' })).toEqual([true, false]);
});

test.each(['Pet', 'Cat'])(
  'a parent that lists the children that extend it, from %s',
  async (top) => {
    const child = (field) => ({
      allOf: [ref('Pet'), objectOf({ [field]: STRING }, { required: [field] })],
    });
    const Pet = objectOf(
      { kind: STRING },
      {
        required: ['kind'],
        oneOf: [ref('Cat'), ref('Dog')],
        discriminator: { propertyName: 'kind' },
      },
    );
    const { accepts } = await load(ref(top), { Pet, Cat: child('purr'), Dog: child('bark') });
    const bodies = [{ kind: 'Cat', purr: 'x', bark: 'y' }, { purr: 'x' }, { kind: 'Cat' }];
    expect(await accepts(...bodies)).toEqual([true, false, false]);
  },
);

test('oneOf takes a value that fits several branches, but not one that fits none', async () => {
  const { accepts } = await load({ oneOf: [{ required: ['a'] }, { required: ['b'] }] });
  expect(await accepts({ a: 1 }, { a: 1, b: 1 }, {})).toEqual([true, true, false]);
});

test('read-only fields are neither shown nor required', async () => {
  const schemas = {
    Id: { ...STRING, readOnly: true },
    Base: objectOf({ id: ref('Id'), name: STRING }, { required: ['id'] }),
  };
  const { schema, accepts } = await load(
    { allOf: [ref('Base'), { required: ['id', 'name'] }] },
    schemas,
  );
  expect(JSON.stringify(schema)).not.toContain('"id"');
  expect(await accepts({ name: 'x' }, {})).toEqual([true, false]);
});

test('a default is described and never sent, so a PATCH resets nothing', async () => {
  const { schema, sent } = await load(objectOf({ open: { type: 'boolean', default: true } }));
  expect(schema.properties.body.properties.open.description).toBe('Default: true.');
  expect((await sent({ body: {} })).body).toBe('{}');
});

test('the spellings of 3.0', async () => {
  const { accepts } = await load(
    objectOf({
      name: { ...ref('Name'), nullable: true },
      size: { type: 'number', minimum: 0, exclusiveMinimum: true },
      code: { type: 'string', enum: [200, 404] },
    }),
    { Name: STRING },
  );
  expect(await accepts({ name: null, size: 1, code: '404' }, { size: 0 }, { name: {} })).toEqual([
    true,
    false,
    false,
  ]);
});

test('a bound that is written as text still holds', async () => {
  const { accepts } = await load({ type: 'number', maximum: '9.5' });
  expect(await accepts(9.5, 10)).toEqual([true, false]);
});

test('the spellings of 3.1', async () => {
  const schema = objectOf({
    name: { ...ref('Name'), maxLength: 2 },
    pair: { type: ['array', 'null'], prefixItems: [{ const: null }], items: false },
  });
  const { accepts } = await load(schema, { Name: STRING }, '3.1.0');
  const bodies = [{ name: 'ab', pair: [null] }, { name: 'abc' }, { pair: [null, 1] }];
  expect(await accepts(...bodies)).toEqual([true, false, false]);
});

test('fields that are named like keywords stay, while examples and extensions go', async () => {
  const fields = { example: STRING, default: STRING, 'x-a': STRING, $ref: STRING };
  const { schema } = await load(objectOf(fields, { example: { $ref: 'x.json' }, 'x-note': 1 }));
  expect(schema.properties.body).toEqual(objectOf(fields));
});

test.each(['(?i', '^\\p{Alnum}+$', '\\Aabc\\z', '^[[:alpha:]]+$'])(
  'the foreign pattern %s is left to the server',
  async (pattern) => {
    const { accepts } = await load(objectOf({ a: { pattern }, b: { pattern: '^\\-\\d$' } }));
    expect(await accepts({ a: 'abc', b: '-1' }, { b: 'x' })).toEqual([true, false]);
  },
);

test.each([
  [{ patternProperties: { '(?i)^A': {} }, additionalProperties: false }, { abc: 1 }],
  [{ not: { pattern: '(?i)^x' } }, 'abc'],
])('so is %j, which rests on one', async (a, value) => {
  expect(await (await load(objectOf({ a }), {}, '3.1.0')).accepts({ a: value })).toEqual([true]);
});

test.each([
  [{ type: 'object', properties: [], additionalProperties: [] }, { tea: 1 }, 7],
  [objectOf({ tea: [], n: { type: 'integer' } }), { tea: 1 }, { n: 'x' }],
  [{ type: 'array', items: [] }, ['tea'], {}],
  [{ type: 'string', format: 'date-time' }, '2030-01-02T10:00:00', 'soon'],
  [{ type: 'string', format: 'uri' }, 'https://example.com/Köln', 'example.com'],
])('%j takes %j, as its server may, and refuses %j', async (a, good, bad) => {
  const { accepts } = await load(objectOf({ a }));
  expect(await accepts({ a: good }, { a: bad })).toEqual([true, false]);
});
