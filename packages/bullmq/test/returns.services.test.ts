import { toolReturn } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { z } from 'zod';
import { readCatalog, standIn } from '../src/catalog';
import { newQueue, tool } from './support/setup';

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
