import { bodyOf, parameter, setUp } from './support';

test.each([
  ['../admin', '..%2Fadmin'],
  ['%2e%2e', '%252e%252e'],
  ['a?b#c', 'a%3Fb%23c'],
  ['a\\b', 'a%5Cb'],
  ['//127.0.0.1', '%2F%2F127.0.0.1'],
  ['{id}$&', '%7Bid%7D%24%26'],
])('the path value %s stays within its segment', async (id, segment) => {
  const { sent } = await setUp({ path: '/{id}/x' });
  expect((await sent({ id })).url).toBe(`/${segment}/x`);
});

test.each([
  ['/x/{a}/y', {}, { a: '..' }],
  ['/x/{a}/y', {}, { a: '.' }],
  ['/x/{a}', {}, { a: '' }],
  ['/x/{a}.json', {}, { a: '' }],
  ['/x/{a}', {}, { a: [] }],
  ['/x/{a}', {}, { a: ['..'] }],
  ['/x/{a}', {}, { a: null }],
  ['/x/{a}', {}, { a: '\ud800' }],
  ['/x/{a}{b}', {}, { a: '.', b: '.' }],
  ['/x/{a}', { style: 'label' }, { a: '.' }],
])('%s %j refuses %j', async (path, how, args) => {
  const parameters = [parameter('path', 'a', { schema: {}, ...how })];
  const { call, requests } = await setUp({ path, parameters });
  expect((await call(args)).error).toMatchObject({
    code: 'invalid_arguments',
    issues: [{ path: '/a' }],
  });
  expect(requests).toEqual([]);
});

test.each(['a\r\nX-Added: 1', 'a\nb', 'a\0', 'a\u010d\u010a'])(
  'a header refuses %j',
  async (note) => {
    const { call, requests } = await setUp({ parameters: [parameter('header', 'note')] });
    expect((await call({ note })).error.code).toBe('invalid_arguments');
    expect(requests).toEqual([]);
  },
);

test('a value cannot add a query parameter or a cookie', async () => {
  const parameters = [parameter('query', 'q', { allowReserved: true }), parameter('cookie', 'c')];
  const { sent } = await setUp({ parameters }, { headers: { Cookie: 'sid=1' } });
  expect(await sent({ q: 'a&admin=1#', c: 'a; admin=1' })).toMatchObject({
    url: '/things?q=a%26admin%3D1%23',
    headers: { cookie: 'sid=1; c=a%3B%20admin%3D1' },
  });
});

test.each(['tenant', 'TENANT', 'tenant[]'])(
  'an exploded object cannot take the name %s',
  async (key) => {
    const parameters = [parameter('query', 'filter', { schema: {} }), parameter('query', 'tenant')];
    const { call } = await setUp({ parameters }, { parameters: { tenant: 'ours' } });
    expect((await call({ filter: { [key]: 'theirs' } })).error.code).toBe('invalid_arguments');
  },
);

test('a form field cannot extend a fixed one', async () => {
  const form = bodyOf({ properties: { tenant: {} } }, 'application/x-www-form-urlencoded');
  const { sent } = await setUp(form, { parameters: { tenant: 'ours' } });
  expect((await sent({ body: { 'tenant[]': 'theirs' } })).body).toBe('tenant=ours');
});

test("the application's header wins over the model's", async () => {
  const headers = () => ({ 'x-org': 'ours' });
  const { sent } = await setUp({ parameters: [parameter('header', 'X-Org')] }, { headers });
  expect((await sent({ 'X-Org': 'theirs' })).headers['x-org']).toBe('ours');
});

test("a model cannot repeat the application's cookie, or the query of its baseUrl", async () => {
  const parameters = [
    parameter('cookie', 'sid'),
    parameter('cookie', 'theme'),
    parameter('query', 'tenant'),
    parameter('query', 'filter', { schema: { type: 'object' } }),
  ];
  const fetch = jest.fn(async () => new Response());
  const baseUrl = 'http://127.0.0.1/?tenant=own&key=own';
  const { call } = await setUp(
    { parameters },
    { baseUrl, fetch, headers: { Cookie: 'a=1; sid=own' } },
  );
  await call({ sid: 'other', theme: 'dark', tenant: 'other' });
  const [url, { headers }] = fetch.mock.calls[0];
  expect(url).toBe('http://127.0.0.1/things?tenant=own&key=own');
  expect(headers.cookie).toBe('a=1; sid=own; theme=dark');
  expect((await call({ filter: { key: 'other' } })).error.code).toBe('invalid_arguments');
});
