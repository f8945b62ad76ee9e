import { once } from 'node:events';
import { Retry, ToolRegistry } from 'toolwright';
import { fromOpenApi } from 'toolwright/openapi';
import { bodyOf, documentOf, objectOf, parameter, sendJson, setUp, STRING } from './support';

async function resultOf(status, type, body, options) {
  const answer = (_, response) => response.writeHead(status, { 'content-type': type }).end(body);
  return (await setUp({}, { answer, ...options })).call();
}

function endless(status) {
  return (_, response) => {
    const write = () => response.write('x'.repeat(1 << 16));
    response.writeHead(status).on('drain', write);
    write();
  };
}

describe('an imported operation is an ordinary tool', () => {
  test('validation, interceptors and namespaces apply', async () => {
    const seen = [];
    const intercept = (call, next) => (seen.push(call.tool.name), next());
    const { registry, requests } = await setUp({ parameters: [parameter('query', 'q')] });
    const other = new ToolRegistry({ interceptors: [{ intercept }] });
    const [{ name }] = other.register(registry.list(), { namespace: 'shop' }).list();
    expect(name).toMatch(/^shop.+op$/);
    expect((await other.call({ name, arguments: { q: [] } })).error.code).toBe('invalid_arguments');
    expect((await other.call({ name, arguments: { q: 'a' } })).origin).toEqual({ done: true });
    expect([seen, requests.length]).toEqual([[name], 1]);
  });

  test('the reason is advertised and kept, but not sent', async () => {
    const registryOptions = { thinkAugment: true };
    const { registry, call, requests } = await setUp(bodyOf(objectOf({})), { registryOptions });
    expect(registry.getSchemas()[0].function.parameters.properties.toolcall_reason).toBeDefined();
    expect((await call({ body: {}, toolcall_reason: 'because' })).meta.reason).toBe('because');
    expect(requests).toMatchObject([{ url: '/things', body: '{}' }]);
    expect(JSON.stringify(requests)).not.toContain('because');
  });

  test('an operation that declares toolcall_reason receives it', async () => {
    const { sent } = await setUp({ parameters: [parameter('query', 'toolcall_reason')] });
    expect((await sent({ toolcall_reason: 'why' })).url).toBe('/things?toolcall_reason=why');
  });

  test('a reason that strays into the body is sent only if the body declares it', async () => {
    const body = { toolcall_reason: 'why' };
    const open = await setUp(bodyOf(objectOf({})));
    expect((await open.sent({ body })).body).toBe('{}');
    const declared = await setUp(bodyOf(objectOf({ toolcall_reason: STRING })));
    expect((await declared.sent({ body })).body).toBe(JSON.stringify(body));
  });
});

describe('responses', () => {
  test.each([
    [200, 'application/json', '{ "a": [1] }', { a: [1] }, '{"a":[1]}'],
    [200, 'application/json', 'not JSON', 'not JSON', 'not JSON'],
    [200, 'text/plain; charset=latin1', Buffer.from([0xe9]), 'é', 'é'],
    [204, 'application/json', '', undefined, 'HTTP 204 No Content'],
    [
      200,
      'application/pdf',
      Buffer.from([0, 255]),
      Buffer.from([0, 255]),
      'HTTP 200 OK: 2 bytes of application/pdf.',
    ],
  ])('%d %s %j', async (status, type, body, origin, resultForLlm) => {
    expect(await resultOf(status, type, body)).toMatchObject({ ok: true, origin, resultForLlm });
  });

  test('the model reads a 64-bit id unrounded', async () => {
    const body = '{"id":1234567890123456789}';
    expect((await resultOf(200, 'application/json', body)).resultForLlm).toBe(body);
  });

  test('an image is attached', async () => {
    const { images } = await resultOf(200, 'image/png', Buffer.from([0, 255]));
    expect(images).toEqual([{ type: 'image', mediaType: 'image/png', data: 'AP8=' }]);
  });

  test('an HTTP error has its status and body', async () => {
    const answer = (_, response) => sendJson(response.setHeader('retry-after', '7'), 'slow', 429);
    expect(await (await setUp({}, { answer })).call()).toMatchObject({
      error: { code: 'http_error' },
      origin: { status: 429, body: '"slow"', headers: { 'retry-after': '7' } },
      resultForLlm: 'Error: HTTP 429 Too Many Requests (Retry-After: 7): "slow"',
    });
  });

  test('an endless error body is cut', async () => {
    const { resultForLlm } = await (await setUp({}, { answer: endless(500) })).call();
    expect(resultForLlm).toMatch(/^Error: HTTP 500 Internal Server Error: x{2000}…$/);
  });

  test('an endless success is too_large', async () => {
    const { call } = await setUp({}, { answer: endless(200), maxResponseBytes: 1000 });
    expect((await call()).error.code).toBe('too_large');
  });
});

describe.each(['post', 'trace'])('a %s to a server that fails', (method) => {
  test.each([
    ['before it answers', (_, response) => response.destroy()],
    ['in mid-body', (_, response) => response.write('{"a":', () => response.destroy())],
  ])('by dying %s', async (_, answer) => {
    const { error } = await (await setUp({ method }, { answer })).call();
    expect(error).toMatchObject({
      code: method === 'post' ? 'connection_lost' : 'execution_failed',
      message: expect.stringMatching(/outcome is unknown/),
    });
  });

  test('by being down', async () => {
    const { call, server } = await setUp({ method });
    await once(server.close(), 'close');
    expect((await call()).error.message).toMatch(/could not be reached .*ECONNREFUSED/);
  });

  test('by never answering', async () => {
    const { call } = await setUp({ method }, { answer: () => {}, timeoutMs: 30 });
    expect((await call()).error.code).toBe('timeout');
  });

  test('is dropped when the caller aborts', async () => {
    const controller = new AbortController();
    let closed;
    const answer = (_, response) => ((closed = once(response, 'close')), controller.abort());
    const { call } = await setUp({ method }, { answer });
    expect((await call({}, { signal: controller.signal })).error.code).toBe('aborted');
    await closed;
  });
});

describe('the address', () => {
  const servers = (url) => [{ url, variables: { v: { default: 2 } } }];
  const urlOf = async (operation, options) => {
    const fetch = async (url) => new Response(url);
    const tools = await fromOpenApi(documentOf(operation), { fetch, ...options });
    return (await new ToolRegistry().register(tools).call({ name: 'op', arguments: {} }))
      .resultForLlm;
  };

  test.each([
    [{ root: { servers: servers('https://a.test/v{v}/') } }, 'https://a.test/v2/things'],
    [
      { root: { servers: servers('https://a.test') }, servers: servers('https://b.test') },
      'https://b.test/things',
    ],
    [
      { root: { swagger: '2.0', host: 'a.test', basePath: '/api', schemes: ['http', 'https'] } },
      'https://a.test/api/things',
    ],
    [
      { root: { servers: servers('https://a.test') }, path: '//b.test/x' },
      'https://a.test//b.test/x',
    ],
  ])('comes from the nearest server: %j', async (operation, url) => {
    expect(await urlOf(operation)).toBe(url);
  });

  test('baseUrl replaces every server', async () => {
    const baseUrl = new URL('http://127.0.0.1/proxy/?v=1');
    expect(await urlOf({ servers: servers('https://b.test/x') }, { baseUrl })).toBe(
      'http://127.0.0.1/proxy/things?v=1',
    );
  });

  test.each([[[]], [servers('/v1')], [servers('https://{x}.test')], [servers('file:///')]])(
    'without a usable one, the error asks for baseUrl: %j',
    async (list) => expect(await urlOf({ servers: list })).toContain('Pass baseUrl'),
  );
});

test.each([
  ['post', 'connection_lost', 1],
  ['patch', 'connection_lost', 1],
  ['put', 'execution_failed', 3],
])('with @Retry, a dropped %s is %s, and is sent %i times', async (method, code, times) => {
  const answer = (_, response) => response.destroy();
  const registryOptions = { interceptors: [Retry({ attempts: 3 })] };
  const { call, requests } = await setUp({ method }, { answer, registryOptions });
  expect((await call()).error).toMatchObject({ code, message: expect.stringMatching(/unknown/) });
  expect(requests).toHaveLength(times);
});
