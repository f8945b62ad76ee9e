// What differs between the versions of OpenAPI.
import { fromOpenApi } from 'toolwright/openapi';
import { bodyOf, documentOf, formOf, objectOf, parameter, ref, setUp, STRING } from './support';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';

describe('keywords beside a $ref', () => {
  const schemas = { A: objectOf({ x: { type: 'integer' } }) };
  const load = (openapi, a) =>
    setUp({
      root: { openapi, components: { schemas } },
      ...bodyOf(objectOf({ a: { ...ref('A'), ...a } }, { additionalProperties: false })),
    });

  test.each([{ type: 'string' }, { required: ['y'] }, { allOf: [STRING] }, { readOnly: true }])(
    '%j is ignored in 3.0, and holds in 3.1',
    async (beside) => {
      const args = { body: { a: { x: 1 } } };
      const [old, newer] = [await load('3.0.3', beside), await load('3.1.0', beside)];
      expect([(await old.call(args)).ok, (await newer.call(args)).ok]).toEqual([true, false]);
      expect((await old.call({ body: { a: { x: 'one' } } })).ok).toBe(false);
    },
  );

  test('a field that is marked read-only there is not required', async () => {
    const body = objectOf({ a: { ...ref('A'), readOnly: true } }, { required: ['a'] });
    const { call } = await setUp({ root: { components: { schemas } }, ...bodyOf(body) });
    expect((await call({ body: {} })).ok).toBe(true);
  });
});

describe('a multipart field of no type', () => {
  const schema = objectOf({ many: { type: 'array', items: {} }, one: { description: 'A scan.' } });
  const send = async (openapi, body, encoding) => {
    const { sent } = await setUp({ root: { openapi }, ...bodyOf(schema, MULTIPART, encoding) });
    return formOf(await sent({ body }));
  };

  test('is a file from 3.1 on', async () => {
    const one = { content: 'aGk=', encoding: 'base64', filename: 'a.png' };
    const form = await send(
      '3.1.0',
      { many: ['a', 'b'], one },
      { one: { contentType: 'image/png' } },
    );
    const files = [...form.getAll('many'), form.get('one')];
    expect(await Promise.all(files.map(async (f) => [f.name, f.type, await f.text()]))).toEqual([
      ['many', 'application/octet-stream', 'a'],
      ['many', 'application/octet-stream', 'b'],
      ['a.png', 'image/png', 'hi'],
    ]);
  });

  test.each([
    ['3.0.3', 'a', 'a'],
    ['3.1.0', { size: 1 }, '{"size":1}'],
    ['3.1.0', { content: '', mediaType: 'a/b\r\nc' }, '{"content":"","mediaType":"a/b\\r\\nc"}'],
  ])('in %s, holds %j as a value', async (openapi, one, expected) => {
    expect((await send(openapi, { one })).get('one')).toBe(expected);
  });
});

describe('3.2', () => {
  const root = { openapi: '3.2.0' };
  const whole = (type, schema) => ({
    name: 'q',
    in: 'querystring',
    content: { [type]: { schema } },
  });

  test('QUERY, and methods of its own', async () => {
    const { sent } = await setUp({ root, method: 'query', ...bodyOf(objectOf({})) });
    expect(await sent({ body: {} })).toMatchObject({ method: 'QUERY', body: '{}' });

    const paths = { '/a': { query: {}, additionalOperations: { COPY: { operationId: 'op' } } } };
    const api = await setUp({ root: { ...root, paths } });
    expect((await api.sent()).method).toBe('COPY');
    expect(api.registry.list().map(({ idempotent }) => idempotent)).toEqual([true, false]);
  });

  test.each([
    [FORM, objectOf({}), { a: 'x&y', b: [1, 2] }, 'a=x%26y&b=1&b=2'],
    ['application/json', objectOf({}), { a: 1 }, '%7B%22a%22%3A1%7D'],
    ['application/jsonpath', STRING, '$.a&b', '%24.a%26b'],
  ])('a whole query string as %s', async (type, schema, q, expected) => {
    const { sent } = await setUp({ root, parameters: [whole(type, schema)] });
    expect((await sent({ q })).url).toBe(`/things?${expected}`);
  });

  test("a whole query string cannot set the application's values", async () => {
    const securitySchemes = { key: { type: 'apiKey', in: 'query', name: 'k' } };
    const parameters = [whole(FORM, objectOf({ shop: STRING, text: STRING }))];
    const { sent, call, schema } = await setUp(
      { root: { ...root, components: { securitySchemes } }, parameters },
      { parameters: { shop: 'north' }, credentials: { key: 'secret' } },
    );
    expect(Object.keys(schema.properties.q.properties)).toEqual(['text']);
    const { url } = await sent({ q: { text: 'a', shop: 'south' } });
    expect(url).toBe('/things?text=a&shop=north&k=secret');
    expect((await call({ q: { k: 'mine' } })).error.code).toBe('invalid_arguments');
  });

  test('the cookie style encodes only what would break the header', async () => {
    const parameters = ['a', 'b'].map((name) => parameter('cookie', name, { style: 'cookie' }));
    const { sent } = await setUp({ root, parameters });
    expect((await sent({ a: 'x/y=', b: '1; c=2' })).headers.cookie).toBe('a=x/y=; b=1%3B%20c%3D2');
  });

  test('shared media types, and references by $self', async () => {
    const $self = 'https://example.com/api.json';
    const mediaTypes = { Name: { schema: { $ref: 'api.json#/components/schemas/Name' } } };
    const content = { 'application/json': { $ref: `${$self}#/components/mediaTypes/Name` } };
    const components = { mediaTypes, schemas: { Name: STRING } };
    const document = documentOf({ root: { ...root, $self, components }, requestBody: { content } });
    const [tool] = await fromOpenApi(document);
    expect(tool.paramsJsonSchema.properties.body).toEqual(STRING);
  });
});
