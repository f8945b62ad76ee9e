import { bodyOf, objectOf, parameter, setUp, STRING } from './support';

const LIST = ['a', 'b'];
const OBJECT = { R: 1, G: 2 };

test.each([
  ['simple', false, 'a', 'a,b', 'R,1,G,2'],
  ['simple', true, 'a', 'a,b', 'R=1,G=2'],
  ['label', false, '.a', '.a,b', '.R,1,G,2'],
  ['label', true, '.a', '.a.b', '.R=1.G=2'],
  ['matrix', false, ';c=a', ';c=a,b', ';c=R,1,G,2'],
  ['matrix', true, ';c=a', ';c=a;c=b', ';R=1;G=2'],
])('path style %s, explode %s', async (style, explode, ...expected) => {
  const parameters = [parameter('path', 'c', { style, explode, schema: {} })];
  const { sent } = await setUp({ path: '/x/{c}', parameters });
  for (const [index, c] of ['a', LIST, OBJECT].entries()) {
    expect((await sent({ c })).url).toBe(`/x/${expected[index]}`);
  }
});

test.each([
  [{}, LIST, '?c=a&c=b'],
  [{}, OBJECT, '?R=1&G=2'],
  [{}, 0, '?c=0'],
  [{}, false, '?c=false'],
  [{}, '', '?c='],
  [{}, null, ''],
  [{}, [], ''],
  [{ explode: false }, ['a,b', 'c'], '?c=a%2Cb,c'],
  [{ explode: false }, OBJECT, '?c=R,1,G,2'],
  [{ style: 'spaceDelimited' }, LIST, '?c=a%20b'],
  [{ style: 'pipeDelimited' }, LIST, '?c=a%7Cb'],
  [{ style: 'deepObject' }, { R: 1, n: { x: [5] } }, '?c%5BR%5D=1&c%5Bn%5D%5Bx%5D%5B0%5D=5'],
  [{ content: { 'application/json': { schema: {} } } }, { a: 1 }, '?c=%7B%22a%22%3A1%7D'],
])('query %j with %j', async (how, c, expected) => {
  const { sent } = await setUp({ parameters: [parameter('query', 'c', { schema: {}, ...how })] });
  expect((await sent({ c })).url).toBe(`/things${expected}`);
});

test.each([
  [undefined, 'c=a,b'],
  ['ssv', 'c=a%20b'],
  ['tsv', 'c=a%09b'],
  ['pipes', 'c=a%7Cb'],
  ['multi', 'c=a&c=b'],
])('Swagger collectionFormat %s', async (collectionFormat, expected) => {
  const parameters = [{ name: 'c', in: 'query', type: 'array', items: STRING, collectionFormat }];
  const { sent, call } = await setUp({ root: { swagger: '2.0' }, parameters });
  expect((await sent({ c: LIST })).url).toBe(`/things?${expected}`);
  expect((await call({ c: [{}] })).error.code).toBe('invalid_arguments');
});

test('headers and cookies', async () => {
  const { sent } = await setUp({
    parameters: [
      parameter('header', 'X-List', { schema: {} }),
      parameter('header', 'X-Object', { schema: {}, explode: true }),
      parameter('cookie', 'theme'),
      parameter('cookie', 'ids', { schema: {}, explode: false }),
    ],
  });
  const { headers } = await sent({ 'X-List': LIST, 'X-Object': OBJECT, theme: 'dark', ids: LIST });
  expect(headers).toMatchObject({
    'x-list': 'a,b',
    'x-object': 'R=1,G=2',
    cookie: 'theme=dark; ids=a,b',
  });
});

test.each(['get', 'put', 'post', 'delete', 'options', 'head', 'patch', 'trace'])(
  'the method %s, without a body and with one',
  async (method) => {
    const bare = await setUp({ method });
    expect(await bare.sent()).toMatchObject({ method: method.toUpperCase(), body: '' });
    expect(bare.registry.get('op').idempotent).toBe(!['post', 'patch'].includes(method));
    const { sent } = await setUp({ method, ...bodyOf({}) });
    expect((await sent({ body: { a: 1 } })).body).toBe('{"a":1}');
  },
);

test('one name in the path, the query and the body gives separate values', async () => {
  const { sent } = await setUp({
    path: '/things/{id}',
    parameters: [parameter('query', 'id'), parameter('path', 'id'), parameter('query', 'body')],
    ...bodyOf(objectOf({ id: STRING })),
  });
  expect(await sent({ id: 'p', id_query: 'q', body_query: 'r', body: { id: 'b' } })).toMatchObject({
    url: '/things/p?id=q&body=r',
    body: '{"id":"b"}',
  });
});

test('names that a provider would refuse are mended for the model alone', async () => {
  const names = ['at', 'at<', 'at>=', 'filter[state]', '$top', 'constructor'];
  const { sent, schema } = await setUp({ parameters: names.map((n) => parameter('query', n)) });
  const mended = ['at', 'at_lt', 'at_gte', 'filter_state', 'top', 'constructor'];
  expect(Object.keys(schema.properties)).toEqual(mended);
  const { url } = await sent({ at_lt: '1', filter_state: '2', top: '3' });
  expect(url).toBe('/things?at%3C=1&filter%5Bstate%5D=2&%24top=3');
});

test("a path's parameters apply unless overridden, and an undeclared variable is asked for", async () => {
  const item = {
    parameters: [parameter('query', 'a'), { $ref: '#/components/parameters/B' }],
    get: {
      operationId: 'op',
      parameters: [parameter('query', 'a', { schema: { type: 'integer' }, required: true })],
    },
  };
  const components = { parameters: { B: parameter('query', 'b', { description: 'Bee.' }) } };
  const { schema } = await setUp({ root: { paths: { '/x/{id}': item }, components } });
  expect(schema).toEqual({
    type: 'object',
    properties: { id: STRING, a: { type: 'integer' }, b: { ...STRING, description: 'Bee.' } },
    required: ['id', 'a'],
    additionalProperties: false,
  });
});

test('a query or a fragment in the path template', async () => {
  const { sent } = await setUp({ path: '/x?op=list#v2', parameters: [parameter('query', 'a')] });
  expect((await sent({ a: '1' })).url).toBe('/x?op=list&a=1');
});

test('a name in another script is kept in the description', async () => {
  const parameters = [
    parameter('query', '名前'),
    parameter('query', 'город', { description: 'Where.' }),
    parameter('query', 'année'),
  ];
  const { schema, sent } = await setUp({ parameters });
  const descriptions = Object.values(schema.properties).map(({ description }) => description);
  expect(descriptions).toEqual(['名前', 'город\nWhere.', undefined]);
  expect(decodeURI((await sent({ query: 'a' })).url)).toBe('/things?名前=a');
});
