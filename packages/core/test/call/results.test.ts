import { toolReturn, ToolRegistry, UserInterruptError } from 'toolwright';
import { callOnce, nest, object, recordingLogger, throwing, tool } from '../support';

const returning = (value) => callOnce(tool('give', () => value));
const cycle = { list: [] };
cycle.list.push(new Map([['back', cycle]]));
const shared = { a: 1 };

it('describes a successful call', async () => {
  const registry = new ToolRegistry().register(
    tool('add', async ({ n }) => ({ sum: n + 1 }), { params: object({ n: {} }) }),
  );
  expect(await registry.call({ id: 'c1', name: 'add', arguments: '{"n":1}' })).toEqual({
    ok: true,
    origin: { sum: 2 },
    resultForLlm: '{"sum":2}',
    meta: { toolName: 'add', callId: 'c1', arguments: { n: 1 } },
  });
});

it.each([
  ['0', 0],
  ['false', false],
  ['', ''],
  ['null', null],
  ['Done. The tool returned no value.', undefined],
  ['Done. The tool returned no value.', { toJSON() {} }],
  ['12345678901234567890', 12345678901234567890n],
  ['1970-01-01T00:00:00.000Z', new Date(0)],
  ['{"a":[{"id":"5","at":"1970-01-01T00:00:00.000Z"}]}', { a: [{ id: 5n, at: new Date(0) }] }],
  ['{"m":{"s":[1,"2"]}}', { m: new Map([['s', new Set([1, 2n])]]) }],
  [
    '[[1,"a"],["1","b"]]',
    new Map([
      [1, 'a'],
      ['1', 'b'],
    ]),
  ],
  ['{"a":1}', { toJSON: () => new Map([['a', 1]]) }],
  ['["NaN","-Infinity"]', [NaN, -Infinity]],
  ['[{"a":1},{"a":1},"1"]', [shared, shared, 1n]],
  ['{"name":"Error","message":"no"}', Object.assign(new Error('no'), { token: 'secret' })],
  [`${'['.repeat(50)}"1"${']'.repeat(50)}`, nest(50, 1n, (inner) => [inner])],
])('renders %s', async (text, value) => {
  const { ok, origin, resultForLlm } = await returning(value);
  expect([ok, resultForLlm]).toEqual([true, text]);
  expect(origin).toBe(value);
});

it.each([
  ['a function', () => {}],
  ['[a][0] is a symbol', { a: [Symbol()] }],
  ['part of a cycle', cycle],
  ['not awaited', { rows: Promise.resolve([]) }],
  ['broken', { toJSON: throwing(new Error('broken')) }],
])('refuses a result that has no text: %s', async (message, value) => {
  expect(await returning(value)).toFailWith('invalid_return', message);
});

describe('toolReturn', () => {
  it('words a result and attaches images', async () => {
    const init = {
      origin: [1],
      resultForLlm: 'One row.',
      images: [{ type: 'image', mediaType: 'image/png', data: 'AA==' }],
    };
    expect(await returning(toolReturn(init))).toMatchObject({
      ...init,
      meta: { toolName: 'give', callId: 'c1' },
    });
  });

  it('fails with a code of its own', async () => {
    expect(
      await returning(toolReturn({ error: { code: 'sold_out', message: 'None left.' } })),
    ).toFailWith('sold_out', 'None left.');
  });

  it('holds its origin to the same rules', async () => {
    expect(await callOnce(tool('give', () => toolReturn({ origin: cycle })))).toFailWith(
      'invalid_return',
    );
  });

  it('is not confused with data of the same shape', async () => {
    const data = { ok: false, resultForLlm: 'x', error: { code: 'denied' } };
    expect(await returning(data)).toSucceedWith(data);
  });
});

describe('a throw', () => {
  const hostile = new Proxy({}, { get: throwing(new Error('trap')) });

  it.each([
    ['Error: disk full', new Error('disk full')],
    ['Error: plain text', 'plain text'],
    ['Error: {"status":503}', { status: 503 }],
    ['Error: undefined', undefined],
    ['Error: refused', new AggregateError([new Error('refused')])],
  ])('shows the model %j and no stack', async (text, thrown) => {
    for (const run of [throwing(thrown), () => Promise.reject(thrown)]) {
      const { resultForLlm, error } = await callOnce(tool('fail', run));
      expect([resultForLlm, error.code, error.cause]).toEqual([text, 'execution_failed', thrown]);
    }
  });

  it('is answered even if the thrown value cannot be read', async () => {
    expect((await callOnce(tool('fail', throwing(hostile)))).error.code).toBe('execution_failed');
  });

  it('is interrupted for a UserInterruptError', async () => {
    expect(await callOnce(tool('stop', throwing(new UserInterruptError())))).toFailWith(
      'interrupted',
    );
  });

  it('is worded by formatError, and stays hidden if that fails', async () => {
    const [source, logger] = [tool('fail', throwing(new Error('password=1'))), recordingLogger()];
    const formatError = (_, { toolName, callId }) => `${toolName} ${callId} is down`;
    expect((await callOnce(source, { formatError })).resultForLlm).toBe('fail c1 is down');
    const result = await callOnce(source, { formatError: throwing(new Error('bug')), logger });
    expect(result.resultForLlm).toBe('Error: fail failed.');
    expect(logger.errors).toHaveLength(1);
  });
});
