import { toolReturn } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { importTool } from 'toolwright/kit';
import { fromOpenApi } from 'toolwright/openapi';
import { z } from 'zod';
import { readCatalog, standIn } from '../src/catalog';
import { newQueue, tool, until } from './support/setup';

const returns = z.object({ name: z.string(), at: z.date() });
const row = { name: 'Ada', at: new Date(0), password: 'hunter2' };
const data = { name: 'Ada', at: '1970-01-01T00:00:00.000Z' };
const after = (change) => ({ intercept: async (_, next) => change(await next()) });

test('what a tool declares of its results reaches its callers', async () => {
  const { serve, connect } = newQueue();
  await serve([
    tool('find', () => row, { returns, endsRun: true, retain: 3 }),
    tool('ask', undefined, { returns, external: true, retain: 'always' }),
    tool('wrong', () => ({ name: row }), { returns }),
    tool(
      'steps',
      function* () {
        yield 'Looking';
        yield row;
      },
      { returns },
    ),
  ]);
  const { registry, call } = await connect();

  expect(registry.get('find')).toMatchObject({ endsRun: true, external: false, retain: 3 });
  expect(registry.get('ask')).toMatchObject({ endsRun: false, external: true, retain: 'always' });
  expect(registry.get('find').returnsJsonSchema.required).toEqual(['name', 'at']);
  const found = await call('find');
  expect([found.data, found.resultForLlm, found.origin]).toEqual([data, JSON.stringify(data), row]);
  expect((await call('wrong')).error.code).toBe('invalid_return');
  const steps = [];
  for await (const step of registry.stream({ name: 'steps' })) steps.push(step.data);
  expect(steps).toEqual([undefined, data]);
});

test('what a hook hides on either side is not in data', async () => {
  const { serve, connect } = newQueue();
  const withhold = after((result) => ({ ...result, resultForLlm: 'Withheld.' }));
  await serve([
    tool('find', () => row, { returns }),
    tool('hidden', () => row, { returns, interceptors: [withhold] }),
  ]);
  const redact = after(({ origin }) => toolReturn({ origin: { ...origin, name: '***' } }));

  const hidden = await (await connect()).call('hidden');
  expect(hidden.ok).toBe(true);
  expect(JSON.stringify(hidden)).not.toContain('Ada');
  const redacted = await (await connect({}, { interceptors: [redact] })).call('find');
  expect(redacted.data).toEqual({ ...data, name: '***' });
  expect(redacted.resultForLlm).not.toContain('hunter2');
});

test('a caller promises data only of a tool that always gives it', async () => {
  const { serve, connect } = newQueue();
  await serve([
    tool('find', () => row, { returns }),
    tool('maybe', () => undefined, { returns: returns.optional() }),
  ]);
  const { registry, call } = await connect();
  const { find, maybe } = toAiSdk(registry);
  expect(['outputSchema' in find, 'outputSchema' in maybe]).toEqual([true, false]);
  expect((await call('maybe')).ok).toBe(true);
});

test("an OpenAPI operation's response schema is shown to the caller, and never enforced", async () => {
  const { serve, connect } = newQueue();
  const schema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };
  const get = { operationId: 'pet', responses: { 200: { schema } } };
  const document = { swagger: '2.0', info: { title: 'Pets' }, paths: { '/pet': { get } } };
  const fetch = async () => Response.json({ id: 7, more: true });
  await serve(await fromOpenApi(document, { baseUrl: 'http://127.0.0.1', fetch }));
  const { registry, call } = await connect();
  expect(registry.get('pet').returnsJsonSchema).toEqual(schema);
  expect((await call('pet')).resultForLlm).toBe('{"id":7,"more":true}');
});

test('schemas that are only shown stop at a limit, and later ones are not even converted', async () => {
  const { serve, connect } = newQueue();
  const uncheckedReturns = jest.fn(() => ({ type: 'string', description: 'x'.repeat(3e6) }));
  const shared = { description: '', source: 'a test', uncheckedReturns, run() {} };
  await serve(['a', 'b', 'c'].map((name) => importTool({ name, ...shared })));
  const { tools } = await connect();
  expect(tools.map((one) => one.returnsJsonSchema?.type)).toEqual(['string', 'string', undefined]);
  expect(uncheckedReturns).toHaveBeenCalledTimes(2);
});

test('a heartbeat sends the catalog again only if Redis has lost it', async () => {
  const { serve, keys, redis, queue } = newQueue();
  await serve([tool('find', () => row)], { leaseMs: 3000 });
  const key = `bull:${queue}:${(await keys()).find((one) => one.includes('catalog:'))}`;
  const catalog = await redis.get(key);
  expect(catalog).toContain('find');
  // A beat from the start may still be on its way, so this waits for one that only renews the key.
  await until(async () => {
    await redis.set(key, 'untouched', 'PX', 600_000);
    await until(async () => (await redis.pttl(key)) <= 3000);
    return (await redis.get(key)) === 'untouched';
  });
  await redis.del(key);
  await until(async () => (await redis.get(key)) === catalog);
});

test('files reach the caller', async () => {
  const { serve, connect } = newQueue();
  const files = [{ type: 'file', mediaType: 'application/pdf', data: 'JVBERg==', name: 'a.pdf' }];
  await serve([tool('invoice', () => toolReturn({ resultForLlm: 'The invoice.', files }))]);
  expect((await (await connect()).call('invoice')).files).toEqual(files);
});

test('the catalog of a worker that knows none of this still opens', () => {
  const old = {
    name: 'add',
    description: '',
    tags: [],
    idempotent: false,
    schema: { type: 'object', properties: {} },
    isWrapped: false,
  };
  const [served] = readCatalog(JSON.stringify({ v: 1, tools: [old] }), 'old');
  expect(standIn(served, 'old', {})).toMatchObject({
    endsRun: false,
    external: false,
    retain: undefined,
    returnsJsonSchema: undefined,
  });
});
