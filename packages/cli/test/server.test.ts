import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { registry } from './fixtures/shop';
import { useProject } from './support/project';

const { folder, start } = useProject();
let url;

beforeAll(async () => {
  url = new URL(await start(['inspect', 'shop.ts']).url());
});

async function send(path, body?, { search = url.search, headers = {} } = {}) {
  const method = body === undefined ? 'GET' : 'POST';
  const sent = request(new URL(path + search, url), { method, headers });
  const [response] = await once(
    sent.end(typeof body === 'object' ? JSON.stringify(body) : body),
    'response',
  );
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

const refund = { name: 'refund', arguments: '{"cents":1}', approved: true };

it('is on loopback, with a token of its own', async () => {
  expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{32}$/);
  expect(new URL(await start(['inspect', '--memory', '.']).url()).search).not.toBe(url.search);
});

it.each([
  ['no token', { search: '' }, 401],
  ['a wrong token', { search: `?token=${'0'.repeat(32)}` }, 401],
  ['another Host', { headers: { host: 'localhost.example' } }, 403],
  ['another Origin', { headers: { origin: 'http://localhost:1' } }, 403],
  ['an opaque Origin', { headers: { origin: 'null' } }, 403],
])('refuses a request with %s', async (_, options, status) => {
  expect((await send('/', undefined, options)).status).toBe(status);
  expect((await send('/api/call', refund, options)).status).toBe(status);
  expect(existsSync(join(folder, 'refunds.log'))).toBe(false);
});

it('serves a page that may load nothing from elsewhere', async () => {
  const { status, headers } = await send('/');
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(headers['referrer-policy']).toBe('no-referrer');
});

it.each([
  ['/package.json', undefined, 404],
  ['/api/call', undefined, 404],
  ['/api/constructor', {}, 404],
  ['/api/tool', { name: 'nobody' }, 404],
  ['/api/conversations', {}, 404],
  ['/api/call', '{', 400],
  ['/api/call', { name: 'echo', arguments: {} }, 400],
])('answers %s with the body %j by %i', async (path, body, status) => {
  expect((await send(path, body)).status).toBe(status);
});

it('refuses a body that is too large', async () => {
  expect((await send('/api/call', ' '.repeat(17 * 2 ** 20))).status).toBe(413);
});

it('refuses a body that is not UTF-8', async () => {
  const body = Buffer.from('{"name":"echo","arguments":"{\\"text\\":\\"José\\"}"}', 'latin1');
  const response = await fetch(new URL(`/api/call${url.search}`, url), { method: 'POST', body });
  expect([response.status, await response.text()]).toEqual([400, 'The request is not UTF-8.']);
});

it('takes only true for an approval', async () => {
  const { text } = await send('/api/call', { ...refund, approved: 'false' });
  expect(JSON.parse(text).result.error.code).toBe('approval_required');
});

it("gives each provider's schema as getSchemas does", async () => {
  const { schemas } = JSON.parse((await send('/api/tool', { name: 'stock.count' })).text);
  expect(schemas.anthropic.strict).toEqual(registry.getSchemas('anthropic', { strict: true })[3]);
  expect(schemas['openai-chat'].loose).toEqual(registry.getSchemas()[3]);
  expect(schemas.gemini.loose).toEqual(registry.getSchemas('gemini')[0].functionDeclarations[3]);
});
