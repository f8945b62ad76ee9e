import { Queue } from 'bullmq';
import { Allow, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { z } from 'zod';
import { afterTest, newQueue, tool, until } from './support/setup';

const inEuros = {
  advertise: () => ({
    type: 'object',
    properties: { euros: { type: 'number' } },
    required: ['euros'],
    additionalProperties: false,
  }),
  prepare: (call) => ({
    ...call,
    arguments: { cents: Number(call.arguments.euros.toFixed(2)) * 100 },
  }),
};
const pay = (run) =>
  tool('pay', run, {
    params: z.object({ cents: z.number().refine((n) => n > 0) }),
    interceptors: [inEuros],
  });
const guarded = { interceptors: [RequireApproval()] };

test("a caller's guard shows the worker's arguments, in a form that the caller's schema lacks", async () => {
  const { serve, connect } = newQueue();
  const paid = [];
  await serve([pay((args) => paid.push(args))]);
  const { call } = await connect({}, guarded);

  const { error, meta } = await call('pay', { euros: 49 });
  expect([error.code, meta.arguments, paid]).toEqual(['approval_required', { cents: 4900 }, []]);
  await call('pay', { euros: 49 }, { approved: true, approvedArguments: meta.arguments });
  expect(paid).toEqual([{ cents: 4900 }]);
  // Nobody is asked about a call that the worker would refuse.
  expect((await call('pay', { euros: 0 })).error.code).toBe('invalid_arguments');
});

test('only a job that a worker of version 1 would misread has version 2', async () => {
  const { serve, connect, redis, queue } = newQueue();
  await serve([pay(() => 'paid')]);
  const { call } = await connect({}, guarded);
  const bare = new Queue(queue, { connection: redis });
  afterTest(() => bare.close());
  await bare.pause();
  const calls = [{ approved: true }, { approved: true, approvedArguments: { cents: 2 } }, {}].map(
    (options, at) => call('pay', { euros: at + 1 }, options),
  );
  await until(async () => (await bare.getJobs()).length === 3);
  const versions = (await bare.getJobs()).map(({ data }) => [data.call.arguments.euros, data.v]);
  expect(Object.fromEntries(versions)).toEqual({ 1: 1, 2: 2, 3: 2 });
  await bare.resume();
  await Promise.all(calls);
});

test("the worker's rules decide with the worker's deps, and its audit hears of a refusal", async () => {
  const { serve, connect } = newQueue();
  const interceptors = [Allow(async ({ isOwner }) => isOwner)];
  const served = new ToolRegistry().register(
    ['a', 'b'].map((n) => tool(n, () => n, { interceptors })),
  );
  const audits = [];
  served.events.on('audit', (event) => audits.push([event.outcome, event.conversationId]));
  const deps = jest.fn((user) => ({ isOwner: user === 'ada' }));
  const worker = await serve(served, { deps });
  const { registry, call } = await connect({ deps: (user) => user, unavailableAfterMs: 1000 });

  const views = await Promise.all(['ada', 'bo'].map((user) => registry.allowed(user)));
  expect(views.map((view) => view.list().length)).toEqual([2, 0]);
  expect(deps).toHaveBeenCalledTimes(2);
  await call('a', {}, { deps: 'bo', conversationId: 'c' });
  await call('a', {}, { deps: 'ada', conversationId: 'c' });
  expect(audits).toEqual([
    ['forbidden', 'c'],
    ['ok', 'c'],
  ]);

  await worker.close();
  expect((await call('a', {}, { deps: 'ada' })).error.code).toBe('unavailable');
});

test.each([
  ['passes it on', (result) => result, { id: 7 }],
  [
    'adds to its text',
    (result) => ({ ...result, resultForLlm: `${result.resultForLlm}!` }),
    { id: 7 },
  ],
  ['replaces both', () => toolReturn({ origin: { id: 0 }, resultForLlm: 'Hidden.' }), { id: 0 }],
  ['replaces only its text', (result) => ({ ...result, resultForLlm: 'Hidden.' }), 'Hidden.'],
  ['edits its text in place', (result) => Object.assign(result, { resultForLlm: 'No.' }), 'No.'],
])('the origin that crosses when an interceptor %s', async (_, change, origin) => {
  const { serve, connect } = newQueue();
  const interceptors = [{ intercept: async (_call, next) => change(await next()) }];
  const find = () => toolReturn({ origin: { id: 7 }, resultForLlm: 'Found.' });
  await serve([tool('find', find, { interceptors })]);
  expect((await (await connect()).call('find')).origin).toEqual(origin);
});

test('a hidden message does not cross as the cause of a failure', async () => {
  const { serve, connect } = newQueue();
  const inner = new ToolRegistry().register(
    tool('inner', () => Promise.reject(new Error('hunter2'))),
  );
  const outer = tool('outer', () => inner.get('inner').call());
  await serve(new ToolRegistry({ formatError: () => 'Later.' }).register(outer));
  const { error } = await (await connect()).call('outer');
  expect([error.message, error.cause.message]).toEqual(['Later.', 'Later.']);
});
