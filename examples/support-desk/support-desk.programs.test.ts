import { readdirSync, readFileSync } from 'node:fs';
import { ToolRegistry } from 'toolwright';
import { callTool } from 'toolwright/testing';
import { temporaryFolder } from '../../test/support/run-example';
import { openDesk } from './desk';
import { createApp } from './server';
import { Shop } from './shop';
import { CustomerTools } from './tools';
import { findUser } from './users';

const folder = temporaryFolder({});
const refund = { orderId: 'A-1001', cents: 4900, cause: 'damaged' };

it('reaches Toolwright only by its published entries, so that a copy works', () => {
  const source = readdirSync(__dirname, { recursive: true })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .map((file) => readFileSync(`${__dirname}/${file}`, 'utf8'));
  const imported = source.join().match(/(?<=from ')[^']*(toolwright|packages\/)[^']*/g);
  const { exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const entries = Object.keys(exports).map((entry) => entry.replace('.', 'toolwright'));
  expect(imported).toContain('toolwright/ui');
  expect(entries).toEqual(expect.arrayContaining(imported));
});

describe('the tools', () => {
  const shop = new Shop(`${folder}/tools`);
  const [, pay] = new ToolRegistry().register(new CustomerTools(shop)).list();
  const deps = findUser('ada');

  it("do not refund another customer's order", async () => {
    const result = await callTool(pay, { ...refund, orderId: 'A-2001' }, { deps, approved: true });
    expect(result).toFailWith('not_refundable', 'no order A-2001');
  });

  it('refuse a negative refund before anyone is asked', async () => {
    expect(await callTool(pay, { ...refund, cents: -1 }, { deps })).toRejectArgument('cents');
  });

  it('pay only with approval, and never more than was paid', async () => {
    expect(await callTool(pay, refund, { deps })).toFailWith('approval_required');
    expect(await callTool(pay, refund, { deps, approved: true })).toSucceed();
    expect(await callTool(pay, refund, { deps, approved: true })).toFailWith('not_refundable');
    expect(shop.refunds()).toEqual([refund]);
  });
});

describe('the server', () => {
  process.env.TOOLWRIGHT_PROVIDER = 'none';
  const data = `${folder}/server`;
  const desk = openDesk(data);
  const app = createApp(desk);

  async function as(user, path, body?) {
    const headers = { cookie: `user=${user}`, 'content-type': 'application/json' };
    const init = { headers, method: body ? 'POST' : 'GET', body: JSON.stringify(body) };
    const response = await app.request(`/api/${path}`, init);
    return { status: response.status, text: await response.text() };
  }
  const saying = (id, text) => ({ id, message: { role: 'user', parts: [{ type: 'text', text }] } });
  const deciding = (id, part) => ({ id, message: { role: 'assistant', parts: [part] } });

  async function waiting(id, text) {
    await as('ada', 'chats/ada', saying(id, text));
    return (await desk.brain.pending(`ada/${id}`))[0].callId;
  }

  it('keeps each chat to its owner', async () => {
    await as('sam', 'chats/sam', saying('same', 'Show me all refunds.'));
    expect((await as('sam', 'chats/sam/same')).text).toContain('Refunds so far');
    expect(await as('ada', 'chats/ada/same')).toEqual({ status: 200, text: '[]' });
    expect((await as('ada', 'chats/sam/same')).status).toBe(403);
    expect((await as('ada', 'review')).status).toBe(403);
    expect((await as('nobody', 'chats/ada/same')).status).toBe(401);
    expect((await as('sam', 'chats/ada', saying('same', 'Hello.'))).status).toBe(403);
  });

  it('lets only a reviewer decide a refund, and only once', async () => {
    const id = await waiting('refund', 'Refund A-1002.');
    const decide = (user, approved) => {
      const part = { state: 'approval-responded', approval: { id, approved, by: 'ada' } };
      return as(user, 'chats/ada', deciding('refund', part));
    };
    expect((await decide('ada', true)).status).toBe(403);
    expect((await decide('sam', false)).text).toContain('I am sorry');
    expect((await decide('sam', true)).status).toBe(409);
    expect(new Shop(data).refunds()).toEqual([]);
    expect(desk.audit.rows().at(-1)).toMatchObject({ outcome: 'denied', decidedBy: 'sam' });
  });

  it('finishes a refund and its reply when the reviewer leaves during the payment', async () => {
    const id = await waiting('leaving', 'Refund A-1002.');
    let begin, finish;
    const begun = new Promise((resolve) => (begin = resolve));
    const payment = () => (begin(), new Promise((resolve) => (finish = resolve)));
    jest.spyOn(Shop.prototype, 'refund').mockImplementationOnce(payment);

    const leaving = new AbortController();
    const part = { state: 'approval-responded', approval: { id, approved: true } };
    const response = await app.request('/api/chats/ada', {
      method: 'POST',
      headers: { cookie: 'user=sam', 'content-type': 'application/json' },
      body: JSON.stringify(deciding('leaving', part)),
      signal: leaving.signal,
    });
    const reading = response.body.pipeTo(new WritableStream(), { signal: leaving.signal });
    await begun;
    leaving.abort();
    finish({});
    await expect(reading).rejects.toThrow('aborted');

    const unlock = await desk.brain.memory.lock('ada/leaving');
    await unlock();
    expect((await as('ada', 'chats/ada/leaving')).text).toContain('€6.50 is on its way');
    expect(desk.audit.rows().at(-1)).toMatchObject({ outcome: 'ok', decidedBy: 'sam' });
  });

  it('lets only the customer answer a question', async () => {
    const toolCallId = await waiting('question', 'It came broken.');
    const part = { state: 'output-available', toolCallId, output: { choice: 'A-1001' } };
    expect((await as('sam', 'chats/ada', deciding('question', part))).status).toBe(403);
    expect((await as('ada', 'chats/ada', deciding('question', part))).text).toContain('4900');
  });

  it('answers a malformed request with its fault', async () => {
    expect(await as('ada', 'chats/ada', { id: 'x' })).toEqual({
      status: 400,
      text: '"messages" must be a list of objects.',
    });
  });
});
