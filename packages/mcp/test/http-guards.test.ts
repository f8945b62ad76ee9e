import { request } from 'node:http';
import { ToolRegistry } from 'toolwright';
import { serveMcpHttp, serveMcpStdio } from 'toolwright/mcp';
import { connect, ERAS, serve, tool } from './support';

const run = jest.fn(({ deps }) => deps ?? 'ran');
const registry = new ToolRegistry().register(tool('whoami', run));
const logger = { warn: jest.fn(), error: jest.fn() };
const CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami"}}';

beforeEach(() => jest.clearAllMocks());

/** The status of a request. `fetch` would not let a test choose the Host header. */
function statusOf(url, { headers, body = CALL, method = 'POST' } = {}) {
  const usual = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  return new Promise((resolve, reject) =>
    request(url, { method, headers: { ...usual, ...headers } }, (response) =>
      response.resume().on('end', () => resolve(response.statusCode)),
    )
      .on('error', reject)
      .end(body),
  );
}

it.each([undefined, { host: '' }])('binds to loopback, given %j', async (options) => {
  const { url } = await serve(registry, options && { ...options, logger });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await statusOf(url)).toBe(200);
  expect(logger.warn).not.toHaveBeenCalled();
});

it.each([
  [{ host: 'other.test' }, 403],
  [{ host: 'localhost.other.test' }, 403],
  [{ origin: 'https://other.test' }, 403],
  [{ origin: 'null' }, 403],
  [{ origin: 'https://tools.test' }, 403],
  [{ host: 'app.test' }, 403],
  [{ host: 'tools.test:8080' }, 200],
  [{ origin: 'https://app.test' }, 200],
  [{ origin: 'http://localhost:5173' }, 200],
])('answers the headers %j with %i', async (headers, status) => {
  const options = { allowedHosts: ['Tools.test'], allowedOrigins: ['app.test'] };
  expect(await statusOf((await serve(registry, options)).url, { headers })).toBe(status);
  expect(run).toHaveBeenCalledTimes(status === 200 ? 1 : 0);
});

it.each([{}, { 'transfer-encoding': 'chunked' }])('limits a body sent with %j', async (headers) => {
  const { url } = await serve(registry, { maxBodyBytes: CALL.length });
  expect(await statusOf(url, { headers, body: `${CALL} ` })).toBe(413);
  expect(run).not.toHaveBeenCalled();
  expect(await statusOf(url, { headers })).toBe(200);
});

it('refuses bad requests, and goes on serving', async () => {
  const { url } = await serve(registry);
  expect(await statusOf(url, { body: '{"jsonrpc":' })).toBe(400);
  expect(await statusOf(url, { body: '' })).toBe(400);
  expect(await statusOf(url, { headers: { 'content-type': 'text/plain' } })).toBe(415);
  expect(await statusOf(url, { method: 'GET', body: '' })).toBe(405);
  expect(await statusOf(`${url}/more`)).toBe(404);
  expect(await statusOf(`${url}?trace=1`)).toBe(200);
});

describe('authenticate', () => {
  const users = { 'Bearer a': { user: 'a' }, 'Bearer b': { user: 'b' } };
  const authenticate = async ({ headers }) => {
    if (headers.authorization === 'Bearer bad') throw new Error('expired');
    return users[headers.authorization];
  };

  it.each(ERAS)('gives each %s request its own deps', async (era) => {
    const { url } = await serve(registry, { authenticate });
    const whoami = async (authorization) =>
      (await (await connect(url, era, { authorization })).callTool({ name: 'whoami' }))
        .structuredContent;
    expect(await Promise.all(Object.keys(users).map(whoami))).toEqual(Object.values(users));
  });

  it('refuses on a falsy value or a throw, whatever deps says', async () => {
    const { url } = await serve(registry, { authenticate, logger, deps: { user: 'root' } });
    expect(await statusOf(url)).toBe(401);
    expect(await statusOf(url, { headers: { authorization: 'Bearer bad' } })).toBe(401);
    const stream = { method: 'GET', body: '', headers: { 'mcp-session-id': 'x' } };
    expect(await statusOf(url, stream)).toBe(401);
    expect(run).not.toHaveBeenCalled();
    expect(logger.warn).toHaveBeenCalledTimes(1);
  });
});

it('explains bad options and a port in use', async () => {
  expect(() => serveMcpStdio([])).toThrow('takes a ToolRegistry');
  await expect(serveMcpHttp(undefined)).rejects.toThrow('takes a ToolRegistry');
  await expect(serveMcpHttp(registry, { maxBodyBytes: 0 })).rejects.toThrow('maxBodyBytes');
  const withScheme = { allowedOrigins: ['https://app.test'] };
  await expect(serveMcpHttp(registry, withScheme)).rejects.toThrow('no scheme or port');
  const port = Number(new URL((await serve(registry)).url).port);
  await expect(serveMcpHttp(registry, { port })).rejects.toMatchObject({ code: 'EADDRINUSE' });
});

it.each([
  [{ auth: () => false }, /no option "auth". Use .*authenticate/],
  [{ authenticate: 'a-token' }, /^authenticate must be a function from a request to its deps.$/],
  [3000, /an object of options, but got 3000/],
])('does not start with the options %j', async (options, message) => {
  await expect(serve(new ToolRegistry(), options)).rejects.toThrow(message);
});
