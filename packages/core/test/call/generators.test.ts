import { Neural, ToolRegistry } from 'toolwright';
import { collect, never, settled, tool } from '../support';

const request = { id: 'c1', name: 'steps' };
const registryOf = (run, options) =>
  new ToolRegistry({ neural: new Neural() }).register(tool('steps', run, options));
const outline = (results) => results.map(({ origin, error }) => error?.code ?? origin);

it.each([
  [
    'a sync generator',
    function* () {
      yield 1;
      yield 2;
    },
    [1, 2],
  ],
  [
    'an async one that returns',
    async function* () {
      yield 1;
      return 2;
    },
    [1, 2],
  ],
  [
    'a return value equal to the last yield',
    function* () {
      yield 1;
      return 1;
    },
    [1, 1],
  ],
  [
    'a falsy return value',
    function* () {
      yield 1;
      return 0;
    },
    [1, 0],
  ],
  ['an empty generator', function* () {}, [undefined]],
  [
    'a throw',
    async function* () {
      yield 1;
      throw new Error('lost');
    },
    [1, 'execution_failed'],
  ],
  [
    'a value with no text',
    function* () {
      yield Symbol();
      yield 2;
    },
    ['invalid_return'],
  ],
  ['a plain function', () => [1, 2], [[1, 2]]],
])('streams each value of %s, and call gives the last', async (_, run, expected) => {
  const registry = registryOf(run);
  expect(outline(await collect(registry.stream(request)))).toEqual(expected);
  expect(outline([await registry.call(request)])).toEqual(expected.slice(-1));
});

it('streams one failure for a call that cannot start', async () => {
  const registry = registryOf(never);
  expect(outline(await collect(registry.stream({ name: 'other' })))).toEqual(['unknown_tool']);
  expect(outline(await collect(registry.stream({ ...request, arguments: '{' })))).toEqual([
    'invalid_json',
  ]);
});

it('runs only as far as the reader has asked, inside the interceptors', async () => {
  const log = [];
  const intercept = async (_, next) => {
    log.push('enter');
    const result = await next();
    log.push('leave');
    return { ...result };
  };
  function* run() {
    for (const n of [1, 2]) yield (log.push(`make ${n}`), n);
  }
  for await (const { origin } of registryOf(run, { interceptors: [{ intercept }] }).stream(
    request,
  )) {
    await settled();
    log.push(`read ${origin}`);
  }
  expect(log).toEqual(['enter', 'make 1', 'read 1', 'make 2', 'read 2', 'leave']);
});

describe.each([
  ['a registry', (registry) => registry.stream(request)],
  ['a loaded tool', (registry) => registry.get('steps').stream()],
  ['a neural', (registry) => registry.neural.stream('steps')],
])('leaving the stream of %s', (_, open) => {
  function hanging() {
    const state = { closed: false };
    async function* run(ctx) {
      state.signal = ctx.signal;
      try {
        yield 1;
        await never();
      } finally {
        state.closed = true;
        await never();
      }
    }
    return { state, stream: open(registryOf(run, { mergeContext: true })) };
  }

  it('aborts and closes the tool without waiting on it', async () => {
    const { state, stream } = hanging();
    for await (const _ of stream) break;
    await settled();
    expect([state.signal.aborted, state.closed]).toEqual([true, true]);
  });

  it('works during a read that would never end', async () => {
    const { state, stream } = hanging();
    await stream.next();
    const read = stream.next();
    await settled();
    await stream.return();
    expect([(await read).done, state.signal.aborted]).toEqual([true, true]);
  });
});

it('lets an abort reach a generator that never waits', async () => {
  const controller = new AbortController();
  setImmediate(() => controller.abort());
  const registry = registryOf(function* () {
    for (;;) yield 1;
  });
  expect(await registry.call(request, { signal: controller.signal })).toFailWith('aborted');
});
