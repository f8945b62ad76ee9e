import { bodyOf, objectOf, parameter, ref, setUp, STRING } from './support';

const ID = '1234567890123456789';
const NEXT = '1234567890123456790';
const INT64 = { type: 'integer', format: 'int64' };

test.each([INT64, { type: 'integer' }])('%j is sent exactly in every parameter', async (schema) => {
  const parameters = ['path', 'query', 'header'].map((at) => parameter(at, at, { schema }));
  const { sent } = await setUp({ path: '/things/{path}', parameters });
  const { url, headers } = await sent({ path: ID, query: `-${ID}`, header: ID });
  expect([url, headers.header]).toEqual([`/things/${ID}?query=-${ID}`, ID]);
});

test('in JSON it is a number, at any depth, while a string stays a string', async () => {
  const tagged = (kind, id) => objectOf({ kind: { enum: [kind] }, id });
  const schemas = {
    Ids: { type: 'array', items: { ...INT64, nullable: true }, uniqueItems: true },
    Owner: { oneOf: [tagged('user', INT64), tagged('team', STRING)] },
  };
  const fields = { ids: ref('Ids'), text: STRING, owners: { items: ref('Owner') } };
  const { sent } = await setUp({ root: { components: { schemas } }, ...bodyOf(objectOf(fields)) });
  const owners = ['user', 'team'].map((kind) => ({ kind, id: ID }));
  expect((await sent({ body: { ids: [ID, NEXT, 7], text: ID, owners, free: ID } })).body).toBe(
    `{"ids":[${ID},${NEXT},7],"text":"${ID}",` +
      `"owners":[{"kind":"user","id":${ID}},{"kind":"team","id":"${ID}"}],"free":"${ID}"}`,
  );
});

test('the other rules of an integer still hold', async () => {
  const fields = { id: { ...INT64, minimum: 1 }, small: { type: 'integer', maximum: 9 } };
  const { call, sent } = await setUp(bodyOf(objectOf(fields)));
  expect((await sent({ body: { id: '7' } })).body).toBe('{"id":7}');
  expect((await call({ body: { id: 'x' } })).error.issues[0].expected).toBe('integer');
  for (const body of [{ id: `-${ID}` }, { small: ID }, { id: `0${ID}` }]) {
    expect((await call({ body })).error.code).toBe('invalid_arguments');
  }
  expect((await call(`{"body":{"id":${ID}}}`)).resultForLlm).toContain('send it as a string');
});

test('the model is offered the string where the document expects a long integer', async () => {
  const fields = { id: INT64, page: { type: 'integer' }, size: { ...INT64, maximum: 100 } };
  const { registry } = await setUp(bodyOf(objectOf(fields)));
  const { id, ...others } = registry.getSchemas('mcp')[0].inputSchema.properties.body.properties;
  expect(id.type).toEqual(['integer', 'string']);
  expect(ID).toMatch(new RegExp(id.pattern));
  expect(others).toEqual({ page: fields.page, size: fields.size });
});

test('a number that may have been rounded on its way here is not sent', async () => {
  const { call, sent, requests } = await setUp(bodyOf(objectOf({ id: INT64 })));
  const { error } = await call(JSON.parse('{"body":{"id":9007199254740993}}'));
  expect(error).toMatchObject({
    code: 'invalid_arguments',
    message: expect.stringContaining('as a string'),
  });
  expect(requests).toEqual([]);
  expect((await sent({ body: { id: 1e18 } })).body).toBe('{"id":1000000000000000000}');
});
