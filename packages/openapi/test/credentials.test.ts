import { bodyOf, listen, objectOf, parameter, ref, sendJson, setUp, STRING } from './support';

const SECRET = 'sk-live/0123456789';
const securitySchemes = {
  header: { type: 'apiKey', in: 'header', name: 'X-Pass' },
  query: { type: 'apiKey', in: 'query', name: 'pass' },
  cookie: { type: 'apiKey', in: 'cookie', name: 'sid' },
  basic: { type: 'http', scheme: 'basic' },
  bearer: { type: 'http', scheme: 'bearer' },
  oauth: { type: 'oauth2', flows: {} },
};
const root = { components: { securitySchemes } };

test.each([
  ['header', 'k', { headers: { 'x-pass': 'k' } }],
  ['query', 'k&=', { url: '/things?pass=k%26%3D' }],
  ['cookie', 'k+=', { headers: { cookie: 'sid=k+=' } }],
  ['basic', { username: 'u', password: 'p' }, { headers: { authorization: 'Basic dTpw' } }],
  ['bearer', 'k\n', { headers: { authorization: 'Bearer k' } }],
  ['oauth', 'k', { headers: { authorization: 'Bearer k' } }],
])('the %s scheme', async (scheme, credential, expected) => {
  const operation = { root, security: [{ [scheme]: [] }] };
  const { sent } = await setUp(operation, { credentials: { [scheme]: credential } });
  expect(await sent()).toMatchObject(expected);
});

test('only the first requirement that can be met is sent, and nothing to an open operation', async () => {
  const options = { credentials: { header: 'h', bearer: 'b' } };
  const security = [{}, { header: [], query: [] }, { bearer: [] }];
  const guarded = await (await setUp({ root: { ...root, security } }, options)).sent();
  expect([guarded.headers['x-pass'], guarded.headers.authorization]).toEqual([
    undefined,
    'Bearer b',
  ]);
  const open = await (await setUp({ root: { ...root, security }, security: [] }, options)).sent();
  expect(open.headers.authorization).toBeUndefined();
});

test("each call gets its own caller's credentials from deps", async () => {
  const { call, requests } = await setUp(
    { root, path: '/{tenant}' },
    {
      credentials: async ({ user }) => ({ bearer: user }),
      headers: ({ user }) => ({ 'x-user': user }),
      parameters: { tenant: ({ user }) => user },
    },
  );
  await Promise.all(['a', 'b'].map((user) => call({}, { deps: { user } })));
  const seen = requests.map(({ url, headers }) => [url, headers.authorization, headers['x-user']]);
  expect(seen.sort()).toEqual([
    ['/a', 'Bearer a', 'a'],
    ['/b', 'Bearer b', 'b'],
  ]);
});

test('a credential that is declared as a parameter is in no schema and cannot be given', async () => {
  const hidden = [
    ...['x-pass', 'Authorization', 'token', 'X-Org', 'Host', 'Cookie'].map((n) =>
      parameter('header', n),
    ),
    ...['pass', 'api_key', 'access_token', 'client_secret'].map((n) => parameter('query', n)),
    parameter('query', 'token', { description: 'Authentication token.' }),
    parameter('cookie', 'sid'),
  ];
  const { schema, call, registry } = await setUp(
    { root, parameters: [...hidden, parameter('query', 'page_token')] },
    { headers: { 'x-org': SECRET }, credentials: { query: SECRET } },
  );
  expect(Object.keys(schema.properties)).toEqual(['page_token']);
  expect(JSON.stringify(registry.getSchemas())).not.toContain(SECRET);
  expect((await call({ pass: 'mine' })).error.code).toBe('invalid_arguments');
});

test('a token that is no credential stays, and notCredentials settles doubt', async () => {
  const parameters = [parameter('query', 'token'), parameter('query', 'access_token')];
  const { schema } = await setUp({ parameters }, { notCredentials: ['access_token'] });
  expect(Object.keys(schema.properties)).toEqual(['token', 'access_token']);
});

test('a credential in a form is hidden, and filled in from parameters', async () => {
  const form = objectOf({ api_key: STRING, text: STRING }, { required: ['api_key'] });
  const operation = bodyOf(form, 'application/x-www-form-urlencoded');
  const { schema, sent } = await setUp(operation, { parameters: { api_key: 'k' } });
  expect(JSON.stringify(schema)).not.toContain('api_key');
  expect((await sent({ body: { text: 'hi', api_key: 'mine' } })).body).toBe('text=hi&api_key=k');
});

test('a fixed body field is hidden behind references, at the top only, and cannot be overridden', async () => {
  const Owned = objectOf({ tenant: STRING, parent: ref('Owned') }, { required: ['tenant'] });
  const { sent, call } = await setUp(
    { root: { components: { schemas: { Owned } } }, ...bodyOf({ allOf: [ref('Owned')] }) },
    { parameters: { tenant: 'ours' } },
  );
  expect((await sent({ body: {} })).body).toBe('{"tenant":"ours"}');
  expect((await sent({ body: { tenant: 'x', Tenant: 'y' } })).body).toBe('{"tenant":"ours"}');
  expect((await call({ body: { parent: {} } })).error.code).toBe('invalid_arguments');
});

test('a fixed name cannot be set through an open body that does not declare it', async () => {
  const open = { type: 'object', properties: { note: STRING } };
  const { sent } = await setUp(
    { parameters: [parameter('query', 'tenant')], ...bodyOf(open) },
    { parameters: { tenant: 'ours' } },
  );
  expect((await sent({ body: { note: 'a', tenant: 'x', more: 1 } })).body).toBe(
    '{"note":"a","more":1}',
  );
});

test('a fixed parameter that deps lacks stops the call, and null leaves it out', async () => {
  const { call, sent, requests } = await setUp(
    { parameters: [parameter('query', 'tenant')] },
    { parameters: { tenant: (deps) => deps.tenant } },
  );
  expect((await call({}, { deps: {} })).error.message).toContain('no value for "tenant"');
  expect(requests).toEqual([]);
  expect((await sent({}, { deps: { tenant: null } })).url).toBe('/things');
});

test.each([200, 401])(
  'a credential that a %d response repeats is kept from the model',
  async (status) => {
    const answer = ({ url, headers }, response) =>
      sendJson(response, [url, headers.authorization.slice(7)], status);
    const options = {
      credentials: { query: SECRET },
      headers: { Authorization: 'Bearer other-secret' },
    };
    const { call } = await setUp({ root }, { ...options, answer });
    expect((await call()).resultForLlm).toContain('["/things?pass=[redacted]","[redacted]"]');
  },
);

test('a credential that no header can carry is not quoted in the error', async () => {
  const { call } = await setUp({}, { headers: { authorization: `${SECRET}\nmore` } });
  const { resultForLlm } = await call();
  expect(resultForLlm).toContain('"authorization" must be one line');
  expect(resultForLlm).not.toContain(SECRET);
});

describe('redirects', () => {
  const redirect = (status, location) => (request, response) =>
    request.url === '/done' ? response.end('ok') : response.writeHead(status, { location }).end();

  test.each([301, 302, 303, 307, 308])('nothing follows a %d to another origin', async (status) => {
    const other = await listen();
    const answer = redirect(status, `${other.url}/x`);
    const { call } = await setUp({ root }, { credentials: { header: SECRET }, answer });
    const { error } = await call();
    expect(error.code).toBe('http_error');
    expect(error.message).toContain(`another origin, ${other.url}, is not followed`);
    expect(other.requests).toEqual([]);
  });

  test.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', '1'],
  ])('a %d within the origin is followed with %s', async (status, method, body) => {
    const options = { headers: { 'x-key': 'k' }, answer: redirect(status, '/done') };
    const { sent } = await setUp(bodyOf({}), options);
    const expected = { url: '/done', method, body, headers: { 'x-key': 'k' } };
    expect(await sent({ body: 1 })).toMatchObject(expected);
  });

  test('a loop ends', async () => {
    const { call, requests } = await setUp({}, { answer: redirect(307, '/things') });
    expect((await call()).error.message).toContain('too many redirects');
    expect(requests).toHaveLength(6);
  });
});

test.each([200, 401])(
  'a credential is redacted from a %d whose JSON escapes it',
  async (status) => {
    const answer = (_, response) =>
      response
        .writeHead(status, { 'content-type': 'application/json' })
        .end('["ab\\/cd+ef==","ab/cd\\u002Bef\\u003d\\u003d","ab\\/cd"]');
    const { call } = await setUp({}, { answer, headers: { authorization: 'Bearer ab/cd+ef==' } });
    expect((await call()).resultForLlm).toContain('["[redacted]","[redacted]","ab\\/cd"]');
  },
);

test('a key that an operation lists as a parameter is sent, whatever its security says', async () => {
  const key = (name) => ({ type: 'apiKey', in: 'header', name });
  const securitySchemes = { listed: key('X-Listed'), other: key('X-Other') };
  const { sent } = await setUp(
    {
      security: [],
      parameters: [parameter('header', 'x-listed')],
      root: { components: { securitySchemes } },
    },
    { credentials: { listed: 'one', other: 'two' } },
  );
  const { headers } = await sent();
  expect([headers['x-listed'], headers['x-other']]).toEqual(['one', undefined]);
});

test('a header with no value is left out', async () => {
  const { sent } = await setUp({}, { headers: () => ({ 'x-a': null, 'x-b': undefined }) });
  expect(Object.keys((await sent()).headers).filter((name) => name.startsWith('x-'))).toEqual([]);
});
