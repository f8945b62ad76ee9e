import {
  createIntermediate,
  loadTool,
  Neural,
  ProtocolError,
  Retry,
  ToolExecutionError,
  ToolRegistry,
  UserInterruptError,
} from 'toolwright';
import { collect, object, recordingLogger, settled, throwing, tool } from '../support';

const params = object({ n: { type: 'number' } }, { required: ['n'] });
const double = tool('double', ({ n }) => n * 2, { params });
const aware = (name, run, options) => tool(name, run, { mergeContext: true, ...options });
const robot = (...tools) => new ToolRegistry({ neural: new Neural() }).register(tools);

describe.each([
  ['a loaded tool', (registry, name) => registry.get(name)],
  [
    'a neural',
    ({ neural }, name) =>
      Object.fromEntries(
        ['call', 'callSync', 'stream'].map((door) => [door, neural[door].bind(neural, name)]),
      ),
  ],
])('%s', (_, reach) => {
  const doorTo = (source) => reach(robot(source), source.name);

  it('gives the ok branch through each door', async () => {
    const door = doorTo(double);
    const results = [
      await door.call({ n: 1 }),
      door.callSync({ n: 2 }),
      ...(await collect(door.stream({ n: 3 }))),
    ];
    expect(results.map(({ origin }) => origin)).toEqual([2, 4, 6]);
  });

  it('throws a ToolExecutionError with the code and the call id', async () => {
    const [door, ctx] = [doorTo(double), { currentToolCallId: 'c9' }];
    for (const call of [
      () => door.call({}, ctx),
      async () => door.callSync({}, ctx),
      () => collect(door.stream({}, ctx)),
    ]) {
      await expect(call()).rejects.toBeInstanceOf(ToolExecutionError);
      await expect(call()).rejects.toMatchObject({
        code: 'invalid_arguments',
        callId: 'c9',
        issues: [{ path: '/n' }],
      });
    }
  });

  it('throws a ProtocolError for a result that has no text', async () => {
    await expect(doorTo(tool('odd', Symbol)).call()).rejects.toMatchObject({
      name: 'ProtocolError',
      protocol: 'tool_return_schema',
    });
  });

  it('does not run a disabled tool', async () => {
    await expect(
      reach(robot(double).disable('double'), 'double').call({ n: 1 }),
    ).rejects.toMatchObject({ code: 'unknown_tool' });
  });

  it('drains a sync generator under callSync', () => {
    expect(
      doorTo(
        tool('steps', function* () {
          yield* [1, 2];
        }),
      ).callSync().origin,
    ).toBe(2);
  });

  it('refuses callSync when the tool gives a promise', () => {
    expect(() => doorTo(tool('late', () => Promise.reject(new Error('late')))).callSync()).toThrow(
      ProtocolError,
    );
  });

  it.each([
    ['an async run', (run) => tool('t', async () => run())],
    [
      'an async generator',
      (run) =>
        tool('t', async function* () {
          yield run();
        }),
    ],
    [
      'an async intercept',
      (run) => tool('t', run, { interceptors: [{ intercept: async (_, next) => next() }] }),
    ],
    [
      'a prepare that gives a promise',
      (run) => tool('t', run, { interceptors: [{ prepare: () => Promise.resolve() }] }),
    ],
    [
      'an intercept that runs next later',
      (run) =>
        tool('t', run, {
          interceptors: [{ intercept: (_, next) => Promise.resolve().then(() => next()) }],
        }),
    ],
  ])('refuses callSync for %s, and nothing runs afterwards', async (_, build) => {
    const run = jest.fn();
    expect(() => doorTo(build(run)).callSync()).toThrow(ProtocolError);
    await settled();
    expect(run).not.toHaveBeenCalled();
  });
});

describe('a neural', () => {
  it('passes on deps, intermediate and the signal, but not the id or the reason', async () => {
    let inner;
    const registry = robot(
      aware('inner', (ctx) => void (inner = ctx)),
      aware('outer', (ctx) => ctx.neural.call('inner')),
    );
    const [controller, intermediate] = [new AbortController(), createIntermediate({ input: '' })];
    const request = { id: 'c1', name: 'outer', arguments: { toolcall_reason: 'why' } };
    const result = await registry.call(request, {
      deps: 'user',
      intermediate,
      signal: controller.signal,
    });
    expect(result.meta).toMatchObject({ toolName: 'outer', callId: 'c1' });
    expect(inner).toMatchObject({ deps: 'user', currentToolCallId: undefined, reason: undefined });
    expect(inner.intermediate).toBe(intermediate);
    controller.abort();
    expect(inner.signal.aborted).toBe(true);
  });

  it("passes a user's interrupt up", async () => {
    const registry = robot(
      tool('ask', throwing(new UserInterruptError())),
      aware('outer', (ctx) => ctx.neural.call('ask')),
    );
    expect(await registry.call({ name: 'outer' })).toFailWith('interrupted');
  });

  it.each([
    ['call', (ctx) => ctx.neural.call('loop')],
    ['callSync', (ctx) => ctx.neural.callSync('loop')],
    ['stream', (ctx) => ctx.neural.stream('loop')],
  ])('ends a loop through %s at the depth limit', async (_, run) => {
    expect(await robot(aware('loop', run)).call({ name: 'loop' })).toFailWith(
      'execution_failed',
      'depth limit of 32',
    );
  });

  it('ends a loop through a loaded tool, and @Retry does not multiply it', async () => {
    let runs = 0;
    const loop = loadTool(
      aware('loop', (ctx) => (runs++, loop.call({}, ctx)), {
        interceptors: [Retry({ attempts: 3 })],
      }),
    );
    await expect(loop.call()).rejects.toThrow('depth limit');
    expect(runs).toBe(33);
  });

  it('connects and disconnects tools as they come and go', () => {
    const [registry, other] = [robot(double), new Neural()];
    const loaded = registry.get('double');
    expect(() => loaded.disconnectFromNeural(other)).toThrow(/not connected/);
    registry.unregister('double');
    expect(() => registry.neural.callSync('double', { n: 1 })).toThrow(/no tool named/);
    loaded.connectToNeural(other);
    expect(other.callSync('double', { n: 1 }).origin).toBe(2);
    loaded.disconnectFromNeural(other);
    expect(() => loaded.disconnectFromNeural(other)).toThrow(/not connected/);
  });

  it('refuses a name that another registry has connected, and nothing is added', () => {
    const second = new ToolRegistry({ neural: robot(double).neural });
    expect(() => second.register([tool('other', () => 1), double])).toThrow(/both claim/);
    expect(second.list()).toEqual([]);
  });

  it('broadcasts to every listener, though one fails', async () => {
    const [logger, heard, removed] = [recordingLogger(), jest.fn(), jest.fn()];
    const neural = new Neural({ logger });
    neural
      .on('saved', throwing(new Error('no')))
      .on('saved', heard)
      .on('saved', removed)
      .off('saved', removed);
    await loadTool(
      aware('save', (ctx) => ctx.neural.emit('saved', 'a', 1)),
      { neural },
    ).call();
    expect([heard.mock.calls, removed.mock.calls, logger.errors.length]).toEqual([
      [['a', 1]],
      [],
      1,
    ]);
    expect(neural.emit('other')).toBe(false);
  });
});
