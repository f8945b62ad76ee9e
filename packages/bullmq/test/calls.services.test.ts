import { Type } from '@sinclair/typebox';
import Redis from 'ioredis';
import {
  createIntermediate,
  MaxResultChars,
  Neural,
  RequireApproval,
  Retry,
  Timeout,
  Tool,
  ToolRegistry,
  toolReturn,
  UserInterruptError,
} from 'toolwright';
import { z } from 'zod';
import { aborted, afterTest, newQueue, tool, until } from './support/setup';

@Tool({
  description: 'Adds two numbers.',
  params: Type.Object({ a: Type.Number(), b: Type.Optional(Type.Number({ default: 10 })) }),
  bind: ['a', 'b'],
  version: '2',
  tags: ['maths'],
  idempotent: true,
  thinkAugment: true,
})
class Add {
  run(a, b) {
    return a + b;
  }
}

const echo = (name, params) => tool(name, (value) => ({ value }), { params });
const fail = (error) => () => Promise.reject(error);
const image = { type: 'image', mediaType: 'image/png', data: 'AAAA' };
const rich = { at: new Date(0), big: 2n ** 70n, map: new Map([[1, new Set(['a'])]]) };
const Tree = Type.Recursive((Self) => Type.Object({ children: Type.Array(Self) }));

const TOOLS = [
  Add,
  echo('text', Type.String()),
  echo('anything', Type.Any()),
  echo('trees', Type.Array(Tree)),
  echo('even', z.object({ n: z.number().refine((n) => n % 2 === 0, 'an even number') })),
  tool('pair', (a, b) => [b, a], { params: Type.Tuple([Type.String(), Type.Number()]) }),
  tool('nothing', () => undefined),
  tool('rich', () => rich),
  tool('picture', () => toolReturn({ origin: 0, resultForLlm: 'A dot.', images: [image] })),
  tool('long', () => 'x'.repeat(900), { interceptors: [MaxResultChars(200)] }),
  tool('huge', () => 'x'.repeat(150_000), { interceptors: [MaxResultChars(Infinity)] }),
  tool('broken', fail(new Error('Out of paper.'))),
  tool('stop', fail(new UserInterruptError())),
  tool('odd', () => () => {}),
];

test('a remote tool shows and answers as the local one does', async () => {
  const { serve, connect } = newQueue();
  const local = new ToolRegistry().register(TOOLS);
  await serve(local);
  const { registry } = await connect();

  const isTyped = (one) => one.name !== 'anything';
  expect(registry.select(isTyped).getSchemas()).toEqual(local.select(isTyped).getSchemas());
  expect(registry.get('add')).toMatchObject({ version: '2', tags: ['maths'], idempotent: true });
  for (const [name, args] of [
    ['add', '{"a":"1","toolcall_reason":"to count"}'],
    ['add', '{"a":"one"}'],
    ['text', { input: 'lone \ud83d and \0' }],
    ['anything', { input: [null] }],
    ['trees', { input: [{ children: [{ children: [] }] }] }],
    ['trees', { input: [{ children: [1] }] }],
    ['even', { n: 3 }],
    ['pair', { input: ['a', 1] }],
    ['nothing', { stray: 1 }],
    ...['nothing', 'rich', 'picture', 'long', 'huge', 'broken', 'stop', 'odd'].map((n) => [n, {}]),
  ]) {
    const request = { id: 'c1', name, arguments: args };
    const expected = await local.call(request);
    delete expected.error?.cause;
    expect(await registry.call(request)).toEqual(expected);
  }
  expect((await registry.neural.call('text', 'plain')).origin).toEqual({ value: 'plain' });
  expect((await registry.neural.call('anything', 7)).origin).toEqual({ value: 7 });
});

test("the worker's interceptors shape the schema, and the caller decides on reasons", async () => {
  const { serve, connect } = newQueue();
  const tenant = {
    advertise: ({ type }) => ({ type, properties: {} }),
    prepare: (call) => ({ ...call, arguments: { tenant: 'acme' } }),
  };
  const registry = new ToolRegistry({ thinkAugment: true, interceptors: [tenant] });
  await serve(registry.register(echo('who', Type.Object({ tenant: Type.String() }))));
  const remote = await connect();

  expect(remote.registry.getSchemas()[0].function.parameters.properties).toEqual({});
  expect((await remote.call('who')).origin).toEqual({ value: { tenant: 'acme' } });
});

test('the call id, the reason and the chosen deps cross, and live state does not', async () => {
  const { serve, connect } = newQueue();
  const seen = [];
  await serve([tool('spy', (context) => void seen.push({ ...context }))], {
    deps: async (sent) => ({ sent, db: 'worker' }),
  });
  const request = { id: 'c7', name: 'spy', arguments: { toolcall_reason: 'to see' } };
  const options = {
    deps: { user: 'u1', secret: 's' },
    intermediate: createIntermediate({ input: 'hi' }),
  };
  await (await connect({ deps: ({ user }) => ({ user }) })).registry.call(request, options);
  await (await connect()).registry.call(request, options);

  const same = { currentToolCallId: 'c7', reason: 'to see', intermediate: undefined };
  expect(seen).toEqual([
    { ...same, deps: { sent: { user: 'u1' }, db: 'worker' } },
    { ...same, deps: { sent: undefined, db: 'worker' } },
  ]);
});

test('calls that share an id and a queue each get their own deps and result', async () => {
  const { serve, connect } = newQueue();
  await serve([tool('who', ({ deps }) => deps)], { concurrency: 3 });
  const callers = [await connect({ deps: (n) => n }), await connect({ deps: (n) => n })];
  const users = Array.from({ length: 60 }, (_, n) => n);
  const results = await Promise.all(
    users.map((n) => callers[n % 2].registry.call({ id: 'same', name: 'who' }, { deps: n })),
  );
  expect(results.map(({ origin }) => origin)).toEqual(users);
});

test('deps that cannot cross, or cannot be rebuilt, run nothing and are not shown', async () => {
  const { serve, connect, logger } = newQueue();
  const run = jest.fn();
  await serve([tool('spy', run)], { deps: fail(new Error('No such user: hunter2')) });
  const { call } = await connect({ deps: (deps) => deps });

  const unsent = await call('spy', {}, { deps: { pool: new Map([['hunter2', 1]]) } });
  expect(unsent.error.message).toMatch(/must be plain JSON.*"pool" is not/);
  const unbuilt = await call('spy', {}, { deps: 'hunter2' });
  expect(unbuilt.resultForLlm).toBe('Error: spy could not be set up, and has not run.');
  expect(logger.error).toHaveBeenCalledTimes(1);
  expect(run).not.toHaveBeenCalled();
});

test("a worker's approval guard is answered on the caller's side", async () => {
  const { serve, connect } = newQueue();
  const paid = [];
  const params = Type.Object({ amount: Type.Number() });
  const interceptors = [RequireApproval(({ amount }) => amount > 100)];
  await serve([tool('pay', ({ amount }) => paid.push(amount), { params, interceptors })]);
  const { call, registry } = await connect();

  expect((await call('pay', { amount: 101 })).error.code).toBe('approval_required');
  expect((await call('pay', { amount: 102, approved: true })).error.code).toBe('approval_required');
  expect((await call('pay', { amount: 103 }, { canAskApproval: false })).error.code).toBe('denied');
  await expect(registry.neural.call('pay', { amount: 104 })).rejects.toMatchObject({
    code: 'denied',
  });
  await call('pay', { amount: 5 });
  await call('pay', { amount: 500 }, { approved: true });
  expect(paid).toEqual([5, 500]);
});

test("a caller's retry repeats a throw, but not a failure that hides a time-out", async () => {
  const { serve, connect } = newQueue();
  const flaky = jest.fn().mockRejectedValueOnce(new Error('Busy.')).mockResolvedValue('done');
  const slow = jest.fn(({ signal }) => aborted(signal));
  await serve(
    new ToolRegistry({ neural: new Neural() }).register([
      tool('flaky', flaky),
      tool('slow', slow, { interceptors: [Timeout(5)] }),
      tool('outer', ({ neural }) => neural.call('slow')),
    ]),
  );
  const { call } = await connect({}, { interceptors: [Retry({ attempts: 3 })] });

  expect((await call('flaky')).origin).toBe('done');
  expect((await call('outer')).ok).toBe(false);
  expect(slow).toHaveBeenCalledTimes(1);
});

test('callSync is refused before anything is sent', async () => {
  const { serve, connect } = newQueue();
  const run = jest.fn();
  await serve([tool('spy', run)], { concurrency: 1 });
  const { registry, call } = await connect();

  expect(() => registry.neural.callSync('spy')).toThrow(/callSync cannot run spy/);
  await call('spy');
  expect(run).toHaveBeenCalledTimes(1);
});

test('the text of a result crosses even when its value cannot', async () => {
  const { serve, connect, logger } = newQueue();
  const origin = { self: {} };
  origin.self = origin;
  await serve([tool('loop', () => toolReturn({ origin, resultForLlm: 'A ring.' }))]);

  const result = await (await connect()).call('loop');
  expect(result).toMatchObject({ ok: true, origin: undefined, resultForLlm: 'A ring.' });
  expect(logger.warn).toHaveBeenCalledTimes(1);
});

test('a loop of calls through the queue ends at the depth limit', async () => {
  const { serve, connect } = newQueue();
  const again = tool('again', (context) => registry.neural.call('again', {}, context));
  await serve([again], { concurrency: 64 });
  const { registry, call } = await connect();
  expect((await call('again')).error.message).toMatch(/depth limit/);
});

test('a tool that is disabled, outside the view or a prompt writer is not served', async () => {
  const { serve, connect, logger } = newQueue();
  const run = jest.fn();
  const registry = new ToolRegistry().register(['a', 'b', 'hidden'].map((name) => tool(name, run)));
  await serve(registry.select(({ name }) => name !== 'hidden'));
  const { call, tools } = await connect();
  expect(tools.map(({ name }) => name)).toEqual(['a', 'b']);

  const writer = { promptPosition: ['system_msg_prompt', null], formatToPrompt: () => 'Hello.' };
  registry
    .register(tool('writer', run, writer))
    .register(tool('c', run))
    .disable('b');
  expect((await call('b')).error.code).toBe('unknown_tool');
  expect(logger.error.mock.calls).toEqual([[expect.stringMatching(/formatToPrompt/)]]);
  await until(async () => (await connect()).tools.map(({ name }) => name).join() === 'a,c');
  expect(run).not.toHaveBeenCalled();
});

test("takes options or a client as the connection, and leaves the user's client open", async () => {
  const { serve, connect, url, queue } = newQueue();
  const client = new Redis(url);
  afterTest(() => client.disconnect());
  const worker = await serve([Add], { connection: client, prefix: 'other' });
  const { call } = await connect({ connection: { url }, prefix: 'other' });

  expect((await call('add', { a: 1 })).origin).toBe(11);
  await worker.close();
  expect(await client.keys(`bull:${queue}:*`)).toEqual([]);
});
