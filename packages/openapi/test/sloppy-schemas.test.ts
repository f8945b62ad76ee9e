// A server does not read its own document, so a slip in a schema must not cost the tool.
import { checkTools } from 'toolwright';
import { bodyOf, objectOf, parameter, setUp, STRING } from './support';

test.each([
  ['int', 'integer', 7],
  ['Int32', 'integer', 7],
  ['long', 'integer', 7],
  ['double', 'number', 1.5],
  ['bool', 'boolean', true],
  ['String', 'string', 'tea'],
  ['list', 'array', [1]],
  ['dict', 'object', { a: 1 }],
  [['int', 'integer', 'null'], ['integer', 'null'], null],
])('the type %j is read as %j', async (written, type, a) => {
  const { schema, sent } = await setUp(bodyOf(objectOf({ a: { type: written } })));
  expect(schema.properties.body.properties.a).toEqual({ type });
  expect(JSON.parse((await sent({ body: { a } })).body)).toEqual({ a });
});

test('an int64 that is written as a type is offered as a string, and sent exactly', async () => {
  const { registry, sent } = await setUp(bodyOf(objectOf({ a: { type: 'int64' } })));
  expect(JSON.stringify(registry.getSchemas('mcp'))).toContain('over 15 digits');
  const a = '1234567890123456789';
  expect((await sent({ body: { a } })).body).toBe(`{"a":${a}}`);
});

describe.each([
  { type: 'Money' },
  { type: ['integer', 'Money'] },
  { type: { name: 'string' } },
  { maxLength: -1, minimum: 'low', multipleOf: 0 },
  { enum: 'a, b', required: 'id', uniqueItems: 'yes', format: 7 },
  { items: 'string' },
  { additionalProperties: 'false' },
  { properties: { id: 'string' } },
  { properties: [{ name: 'id' }] },
  { oneOf: { type: 'integer' } },
  { allOf: ['Pet'] },
])('%j is left to the server, and checkTools says so', (schema) => {
  const fields = objectOf({ a: schema, b: { ...STRING, maxLength: 1 } });

  test.each([
    ['JSON', bodyOf(fields), 'body'],
    ['multipart', bodyOf(fields, 'multipart/form-data'), 'body'],
    ['a parameter', { parameters: [parameter('query', 'q', { schema: fields })] }, 'q'],
  ])('in %s', async (_, operation, name) => {
    const { call, sent, registry } = await setUp(operation);
    const { url, body } = await sent({ [name]: { a: 'tea' } });
    expect(url + body).toContain('tea');
    expect((await call({ [name]: { b: 'long' } })).error.code).toBe('invalid_arguments');
    const { findings } = checkTools(registry, { formats: ['mcp'] });
    expect(findings.map(({ code }) => code)).toContain('left_to_far_side');
  });
});

test('a field whose schema is a word takes anything', async () => {
  const parameters = [parameter('query', 'q', { schema: 'string' })];
  const { sent } = await setUp({ parameters, ...bodyOf(objectOf({ a: 'string' })) });
  const request = await sent({ q: 'x', body: { a: 1 } });
  expect(request).toMatchObject({ url: '/things?q=x', body: '{"a":1}' });
});
