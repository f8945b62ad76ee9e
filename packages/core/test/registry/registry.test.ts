import { loadTool, RequireApproval, Tool, ToolRegistry } from 'toolwright';
import { deferred, object, recordingLogger, settled, throwing, tool } from '../support';

const named = (name, tags) => tool(name, () => name, { tags });
const shown = (view) => view.getSchemas().map((schema) => schema.function.name);

function shop(options) {
  return new ToolRegistry(options)
    .register([named('find_order', ['read']), named('refund', ['write'])])
    .register([named('find_order', ['read']), named('purge', ['write'])], { namespace: 'old' });
}

it('lists in order of registration, with namespaces as prefixes', async () => {
  const registry = shop();
  expect(shown(registry)).toEqual(['find_order', 'refund', 'old_find_order', 'old_purge']);
  expect(registry.get('old_purge')).toMatchObject({ namespace: 'old', tags: ['write'] });
  expect([registry.has('purge'), registry.has('constructor')]).toEqual([false, false]);
  expect(await registry.call({ name: 'old_purge' })).toSucceedWith('purge');
});

it.each([
  ['refund', ['refund']],
  ['old', ['old_find_order', 'old_purge']],
  ['write', ['refund', 'old_purge']],
  [
    ['refund', 'old_purge'],
    ['refund', 'old_purge'],
  ],
  [{ namespace: 'old', tag: 'read' }, ['old_find_order']],
  [({ name }) => name.endsWith('order'), ['find_order', 'old_find_order']],
])('selects, disables, enables and unregisters by %p', (filter, picked) => {
  const registry = shop();
  const all = shown(registry);
  const rest = all.filter((name) => !picked.includes(name));
  expect(shown(registry.select(filter))).toEqual(picked);
  expect(shown(registry.disable(filter))).toEqual(rest);
  expect(shown(registry.enable(filter))).toEqual(all);
  expect([registry.unregister(filter), registry.unregister(filter)]).toEqual([true, false]);
  expect(shown(registry)).toEqual(rest);
});

it.each([
  ['disabled', (registry) => registry.disable('refund')],
  ['outside a view', (registry) => registry.select('read')],
])('neither suggests nor runs a tool that is %s', async (_, hide) => {
  const view = hide(shop());
  expect(await view.call({ name: 'refund' })).toFailWith('unknown_tool');
  expect((await view.call({ name: 'refun' })).resultForLlm).not.toContain('refund');
});

it('refuses a misspelt filter, which would leave a tool on or widen a view', () => {
  const registry = shop();
  expect(() => registry.disable('refnud')).toThrow(/Did you mean refund/);
  expect(() => registry.disable(['old', 'refnud'])).toThrow(/"refnud"/);
  expect(() => registry.select({ tags: 'read' })).toThrow(TypeError);
  expect(() => registry.select({ tag: undefined })).toThrow(TypeError);
  expect(registry.list()).toHaveLength(4);
});

it('keeps views live, and lets them narrow only', () => {
  const registry = shop();
  const view = registry.select('read');
  expect(shown(view.select(['old', 'write']))).toEqual(['old_find_order']);
  registry.register(named('stock', ['read'])).disable('old');
  expect(shown(view)).toEqual(['find_order', 'stock']);
  expect(view.get('refund')).toBeUndefined();
});

it.each([
  [{ name: 'findOrder' }, 'Did you mean find_order'],
  [{ name: 'functions.refund' }, 'Did you mean refund'],
  [{ name: 'x'.repeat(1e6) }, 'The tools are'],
  [{ name: '__proto__' }, 'no tool named'],
  [{}, 'no tool named'],
  [null, 'no tool named'],
])('answers unknown name %# with advice', async (request, advice) => {
  const result = await shop().call(request);
  expect(result).toFailWith('unknown_tool', advice);
  expect(result.resultForLlm.length).toBeLessThan(300);
});

it('gives two registries only what each was given, and ties them in nothing', async () => {
  @Tool({ description: 'Counts.' })
  class Count {
    n = 0;
    run() {
      return ++this.n;
    }
  }
  const first = new ToolRegistry({ thinkAugment: true }).register([Count, named('shared')]);
  const second = new ToolRegistry().register([Count, first.get('shared')]);
  await first.call({ name: 'count' });
  first.disable('shared').register(named('private'));
  expect(shown(second)).toEqual(['count', 'shared']);
  expect(second.getSchemas()[1].function.parameters.properties).toEqual({});
  expect(await second.call({ name: 'count' })).toSucceedWith(1);
  expect(await second.call({ name: 'shared' })).toSucceed();
});

it('keeps a guard given to loadTool or register when the tool joins another registry', async () => {
  const options = { interceptors: [RequireApproval()] };
  const registered = new ToolRegistry().register(named('pay'), options).get('pay');
  for (const source of [loadTool(named('pay'), options), registered]) {
    expect(await new ToolRegistry().register(source).call({ name: 'pay' })).toFailWith(
      'approval_required',
    );
  }
});

it('runs a batch under its limit, with results in order', async () => {
  const gates = [deferred(), deferred(), deferred()];
  const started = [];
  const wait = tool('wait', ({ n }) => (started.push(n), gates[n].promise), { params: object({}) });
  const registry = new ToolRegistry({ limits: { maxConcurrency: 2 } }).register(wait);
  const batch = registry.callAll([0, 1, 2].map((n) => ({ name: 'wait', arguments: { n } })));
  await settled();
  expect(started).toEqual([0, 1]);
  gates[1].reject(new Error('second'));
  await settled();
  expect(started).toEqual([0, 1, 2]);
  gates[2].resolve('third');
  gates[0].resolve('first');
  expect((await batch).map((result) => result.resultForLlm)).toEqual([
    'first',
    'Error: second',
    'third',
  ]);
  expect(await registry.callAll([])).toEqual([]);
  await expect(registry.callAll([], { concurrency: 0 })).rejects.toThrow(/concurrency/);
});

it.each([{ maxBytes: 0 }, { maxDepth: NaN }, { maxConcurrency: '2' }])(
  'refuses the limits %p',
  (limits) => {
    expect(() => new ToolRegistry({ limits })).toThrow(RangeError);
  },
);

describe('events', () => {
  it('report each call, value, result and change', async () => {
    const registry = new ToolRegistry();
    const log = [];
    registry.events
      .on('change', ({ type, names }) => log.push(`${type} ${names}`))
      .on('call', ({ toolName, callId }) => log.push(`call ${toolName} ${callId}`))
      .on('progress', ({ origin }) => log.push(`progress ${origin}`))
      .on('result', ({ origin, error }) => log.push(`result ${error?.code ?? origin}`));
    registry.register(
      tool('steps', function* () {
        yield 1;
        return 2;
      }),
    );
    await registry.call({ id: 'a', name: 'steps' });
    await registry.disable('steps').call({ id: 'b', name: 'steps' });
    expect(log).toEqual([
      'register steps',
      'call steps a',
      'progress 1',
      'result 2',
      'disable steps',
      'call steps b',
      'result unknown_tool',
    ]);
  });

  it('log a listener that fails, and go on', async () => {
    const [logger, once, removed] = [recordingLogger(), jest.fn(), jest.fn()];
    const registry = shop({ logger });
    registry.events
      .on('call', throwing(new Error('sync')))
      .on('result', () => Promise.reject(new Error('async')));
    registry.events.once('result', once).on('result', removed).off('result', removed);
    for (const _ of [1, 2]) expect(await registry.call({ name: 'refund' })).toSucceed();
    await settled();
    expect([logger.errors.length, once.mock.calls.length, removed.mock.calls.length]).toEqual([
      4, 1, 0,
    ]);
  });
});

it('refuses a misspelt option, which might have held a guard', () => {
  expect(() => new ToolRegistry({ interceptor: [] })).toThrow('no option "interceptor"');
});
