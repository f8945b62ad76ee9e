// The manual's route on Node's servers, through srvx as the manual says.
import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { Controller, Module, Post, Req, Res } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import express from 'express';
import { toNodeHandler } from 'srvx/node';
import { RequireApproval } from 'toolwright';
import { readUiMessageRequest, toUiMessageResponse, UiRequestError } from 'toolwright/ui';
import { calling, deskOf, REFUND, slowRun } from './desk.mts';
import { AI_SDK } from './pages.mts';

const headers = { 'content-type': 'application/json' };
const posting = (role, part) => JSON.stringify({ id: 'chat', message: { role, parts: [part] } });
const saying = (words) => posting('user', { type: 'text', text: words });
const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections()));

async function onNest(handler, options = { rawBody: true }, limit?, middleware?) {
  @Controller('chat')
  class ChatController {
    @Post()
    chat(@Req() req, @Res() res) {
      return handler(req, res);
    }
  }
  @Module({ controllers: [ChatController] })
  class App {}
  const app = await NestFactory.create(App, new ExpressAdapter(), { logger: false, ...options });
  if (limit) app.useBodyParser('json', { limit });
  if (middleware) app.use(middleware);
  return (await app.init()).getHttpServer();
}

const onExpress = (handler) => createServer(express().post('/chat', handler).use(express.json()));

async function serve(host, brain, maxBytes?) {
  const errors = [];
  async function route(request) {
    try {
      const chat = await readUiMessageRequest(request, { allowEdits: true, maxBytes });
      const { conversationId, input, decisions } = chat;
      const stream = decisions
        ? brain.resumeStream({ conversationId, decisions })
        : brain.stream(input, { conversationId, signal: request.signal });
      return await toUiMessageResponse(stream);
    } catch (error) {
      if (error instanceof UiRequestError) return error.getResponse();
      errors.push(error);
      throw error;
    }
  }
  const server = await host(toNodeHandler(route));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/chat`;
  const post = (body, init) => fetch(url, { method: 'POST', headers, body, ...init });

  /** Posts, and disconnects at `when`. It resolves once the server has noticed. */
  async function postAndLeave(body, when) {
    const leaving = new AbortController();
    const posted = post(body, { signal: leaving.signal }).catch(() => {});
    const [, res] = await once(server, 'request');
    await when;
    leaving.abort();
    await Promise.all([once(res, 'close'), posted]);
  }
  return { url, post, postAndLeave, errors };
}

/** Waits for the run to let the conversation go. */
async function storedText({ memory }) {
  const unlock = await memory.lock('chat');
  await unlock();
  return JSON.stringify(await memory.recall('chat'));
}

describe.each([
  ['node:http', createServer],
  ['Express, ahead of its parser', onExpress],
  ["Nest, behind Express's parser", onNest],
])('a chat route on %s', (_, host) => {
  it('takes the real client through an edited approval', async () => {
    const { brain, paid } = deskOf([calling(REFUND), 'Zurück 💶']);
    const page = await AI_SDK.page((await serve(host, brain)).url, 'chat', []);
    await page.say('Refund it.');
    await page.decide({ approved: true, edit: { euros: 50 } });
    expect([paid, page.view().texts]).toEqual([[50], ['Zurück 💶']]);
  });

  it('sends text while the model is still writing', async () => {
    const { run, finish } = slowRun();
    const { brain } = deskOf([({ onText }) => (onText('Early'), run())]);
    const response = await (await serve(host, brain)).post(saying('Go.'));
    let sent = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      if ((sent += chunk).includes('Early')) finish({});
    }
    expect(response.status).toBe(200);
    expect(sent).toMatch(/Early.*\[DONE\]/s);
  });

  it('answers a bad request with its status and its fault', async () => {
    const { brain, model } = deskOf([]);
    const { post } = await serve(host, brain, 1000);
    const late = { state: 'approval-responded', approval: { id: 'c', approved: true } };
    const form = { 'content-type': 'application/x-www-form-urlencoded' };
    for (const [body, status, fault, init] of [
      ['{', 400, 'JSON'],
      ['', 400, 'JSON'],
      ['[]', 400, 'JSON object'],
      ['{}', 400, '"id"'],
      [posting('assistant', late), 409, 'Nothing waits'],
      [saying('x'.repeat(2000)), 413, '1000 bytes'],
      [saying('Hi.'), 415, 'application/json', { headers: {} }],
      ['id=chat', 415, 'application/json', { headers: form }],
    ]) {
      const response = await post(body, init);
      expect([response.status, await response.text()]).toEqual([
        status,
        expect.stringContaining(fault),
      ]);
    }
    expect(model.requests).toEqual([]);
  });

  it('refuses an edit that is nested without end', async () => {
    const { post } = await serve(host, deskOf([]).brain);
    const part = {
      state: 'approval-responded',
      approval: { id: 'c', approved: true },
      input: 'DEEP',
      callProviderMetadata: { toolwright: { shown: '{}' } },
    };
    const deep = '['.repeat(45_000) + ']'.repeat(45_000);
    const response = await post(posting('assistant', part).replace('"DEEP"', deep));
    expect([response.status, await response.text()]).toEqual([400, expect.stringMatching('deep')]);
  });

  it.each(['known', 'unknown'])('refuses a huge body of %s length', async (length) => {
    const { url } = await serve(host, deskOf([]).brain);
    const sending = httpRequest(url, { method: 'POST', headers });
    const huge = saying('x'.repeat(2e7));
    if (length === 'unknown') sending.write(huge);
    // A browser always gives the length, and reads no answer until it has sent it all.
    const sent = length === 'known' ? once(sending.end(huge), 'finish') : sending.end();
    const [[response]] = await Promise.all([once(sending, 'response'), sent]);
    expect([response.statusCode, await text(response)]).toEqual([
      413,
      expect.stringContaining('large'),
    ]);
    sending.on('error', () => {}).destroy();
  });

  it('aborts the run when the client leaves, and keeps what had finished', async () => {
    const { run, begun } = slowRun();
    const tools = [['wait', { run }]];
    const { brain, audits } = deskOf([calling(['find']), calling(['wait'])], { tools });
    await (await serve(host, brain)).postAndLeave(saying('Go.'), begun);
    expect(await storedText(brain)).toContain('Kettle');
    expect(audits.map(({ outcome }) => outcome)).toEqual(['ok', 'aborted']);
  });

  it('aborts a run that has sent nothing yet', async () => {
    const { run, begun } = slowRun();
    const { brain, model } = deskOf([run]);
    await (await serve(host, brain)).postAndLeave(saying('Go.'), begun);
    expect(model.requests[0].signal.aborted).toBe(true);
  });

  it('stores an approved payment that ends after the client has left', async () => {
    const { run, begun, finish } = slowRun();
    const tools = [['pay', { run, interceptors: [RequireApproval()] }]];
    const { brain, model } = deskOf([calling(['pay', {}, 'c']), 'Never asked for.'], { tools });
    await brain.run('Pay.', { conversationId: 'chat' });
    const part = { state: 'approval-responded', approval: { id: 'c', approved: true } };
    await (await serve(host, brain)).postAndLeave(posting('assistant', part), begun);
    finish('Receipt 17.');
    expect(await storedText(brain)).toContain('Receipt 17.');
    expect(model.requests).toHaveLength(1);
  });
});

it("takes a long message once Nest's limit is raised", async () => {
  const host = (handler) => onNest(handler, { rawBody: true }, '4mb');
  const { post } = await serve(host, deskOf(['Read.']).brain);
  expect(await (await post(saying('x'.repeat(2e5)))).text()).toContain('Read.');
});

it('blames the server, and says what to do, when a parser has kept no copy', async () => {
  const { post, errors } = await serve((handler) => onNest(handler, {}), deskOf([]).brain);
  expect((await post(saying('Hi.'))).status).toBe(500);
  expect(errors).toMatchObject([{ message: expect.stringContaining('rawBody: true') }]);
});

it("names the library to one who passes Node's request to a reader", async () => {
  await expect(readUiMessageRequest({ headers })).rejects.toThrow('srvx');
});

it('names useBodyParser to one who has put express.json() before Nest', async () => {
  const host = (handler) => onNest(handler, { rawBody: true }, undefined, express.json());
  const { post, errors } = await serve(host, deskOf([]).brain);
  expect((await post(saying('Hi.'))).status).toBe(500);
  expect(errors).toMatchObject([{ message: expect.stringContaining('app.useBodyParser') }]);
});

it('names stream() to one who passes a run to a response', async () => {
  const run = deskOf(['Hello.']).brain.run('Hi.', { conversationId: 'chat' });
  await expect(toUiMessageResponse(run)).rejects.toThrow('Pass what stream()');
  await run;
});
