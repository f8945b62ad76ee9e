import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { buffer, json, text } from 'node:stream/consumers';
import { handleNodeRequest, readUiMessageRequest, toUiMessageResponse } from 'toolwright/ui';
import { calling, deskOf, REFUND } from './desk.mts';
import { AI_SDK } from './pages.mts';

const headers = { 'content-type': 'application/json' };
const saying = (words) =>
  JSON.stringify({ id: 'chat', message: { role: 'user', parts: [{ type: 'text', text: words }] } });
const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

/** `before` stands for middleware. `outcomes` has a promise for each request that was handled. */
async function serve(route, before = async () => {}) {
  const outcomes = [];
  const server = createServer((req, res) => {
    const handled = before(req, res).then(() => handleNodeRequest(req, res, route));
    outcomes.push(handled.catch((error) => (res.headersSent || res.writeHead(500).end(), error)));
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/chat?tab=1`;
  const post = (body, init) => fetch(url, { method: 'POST', headers, body, ...init });
  return { server, url, post, outcomes };
}

const routeTo = (brain, maxBytes?) => async (request) => {
  const chat = await readUiMessageRequest(request, { allowEdits: true, maxBytes });
  const { conversationId, input, decisions } = chat;
  return toUiMessageResponse(
    decisions
      ? brain.resumeStream({ conversationId, decisions })
      : brain.stream(input, { conversationId }),
  );
};

const parser = (read) => async (req) => void (req.body = await read(req));

describe.each([
  ['no parser', undefined],
  ["Express 4's empty default", async (req) => void (req.body = {})],
  ['a JSON parser', parser(json)],
  ['a text parser', parser(text)],
  ['a raw parser', parser(buffer)],
])('a Node server with %s', (_, before) => {
  it('takes the real client through an edited approval', async () => {
    const { brain, paid } = deskOf([calling(REFUND), 'Zurück 💶']);
    const { url } = await serve(routeTo(brain), before);
    const page = await AI_SDK.page(url, 'chat', []);
    await page.say('Refund it.');
    await page.decide({ approved: true, edit: { euros: 50 } });
    expect([paid, page.view().texts]).toEqual([[50], ['Zurück 💶']]);
  });

  it('answers a bad request with its status', async () => {
    const { post } = await serve(routeTo(deskOf([]).brain), before);
    const deep = `${'['.repeat(1e5)}${']'.repeat(1e5)}`;
    const part = `{"state":"approval-responded","approval":{"id":"c","approved":true},"input":${deep},"callProviderMetadata":{"toolwright":{"shown":"{}"}}}`;
    const nested = await post(`{"id":"chat","message":{"role":"assistant","parts":[${part}]}}`);
    expect([nested.status, await nested.text()]).toEqual([400, expect.stringMatching('deeply')]);
    expect((await post('[]')).status).toBe(400);
    expect((await post(saying('Hi.'), { headers: {} })).status).toBe(415);
  });

  it('lets an oversized request of unknown length finish, and refuses it', async () => {
    const { url } = await serve(routeTo(deskOf([]).brain, 1000), before);
    const sending = httpRequest(url, { method: 'POST', headers });
    sending.write(saying('x'.repeat(2e7)));
    const [[response]] = await Promise.all([
      once(sending.end(), 'response'),
      once(sending, 'finish'),
    ]);
    expect([response.statusCode, await text(response)]).toEqual([
      413,
      expect.stringMatching('1000 bytes'),
    ]);
  });
});

it('aborts the run when the client leaves, and keeps what had finished', async () => {
  let started;
  const running = new Promise((resolve) => (started = resolve));
  const wait = () => (started(), new Promise(() => {}));
  const { brain, audits } = deskOf([calling(['find']), calling(['wait'])], {
    tools: [['wait', { run: wait }]],
  });
  let signal;
  const { post, outcomes } = await serve(
    (request) => ((signal = request.signal), routeTo(brain)(request)),
  );
  const leaving = new AbortController();
  await post(saying('Go.'), { signal: leaving.signal });
  await running;
  leaving.abort();
  expect(await outcomes[0]).toBeUndefined();
  expect(signal.aborted).toBe(true);
  expect(audits.map(({ outcome }) => outcome)).toEqual(['ok', 'aborted']);
  expect(JSON.stringify(await brain.memory.recall('chat'))).toContain('Kettle');
});

it('runs no route for a client that left during the middleware', async () => {
  const routed = [];
  const { server, post, outcomes } = await serve(
    (request) => (routed.push(request), new Response()),
    (_, res) => once(res, 'close'),
  );
  const leaving = new AbortController();
  post('{}', { signal: leaving.signal }).catch(() => {});
  await once(server, 'request');
  leaving.abort();
  await outcomes[0];
  expect(routed).toEqual([]);
});

it("carries the path, the headers and a long body, beside a middleware's cookie", async () => {
  const long = 'x'.repeat(1e6);
  const { url } = await serve(
    (request) =>
      new Response(new Blob([request.url, request.headers.get('x-user'), long]), {
        headers: { 'set-cookie': 'b=2' },
      }),
    async (_, res) => void res.setHeader('set-cookie', 'a=1'),
  );
  const response = await fetch(url, { headers: { 'x-user': ' ada' } });
  expect(response.headers.getSetCookie()).toEqual(['a=1', 'b=2']);
  expect(await response.text()).toBe(`http://localhost/chat?tab=1ada${long}`);
});

it("leaves the route's own error to the framework", async () => {
  const error = new Error('Sign in first.');
  const { post, outcomes } = await serve(() => Promise.reject(error));
  expect((await post('{}')).status).toBe(500);
  expect(await outcomes[0]).toBe(error);
});

it('breaks the connection when a body fails', async () => {
  const error = new Error('Broken.');
  const body = new ReadableStream({ pull: (controller) => controller.error(error) });
  const { post, outcomes } = await serve(() => new Response(body));
  await expect(post('{}').then((response) => response.text())).rejects.toThrow();
  expect(await outcomes[0]).toBe(error);
});

it("names the bridge to one who passes Node's request to a reader", async () => {
  await expect(readUiMessageRequest({ headers })).rejects.toThrow('handleNodeRequest');
});
