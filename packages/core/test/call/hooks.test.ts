import { Concurrency, RequireApproval, Retry, Timeout, ToolRegistry, toolReturn } from 'toolwright';
import { createToolContext } from 'toolwright/testing';
import { callOnce, collect, never, recordingLogger, settled, throwing, tool } from '../support';

const work = (interceptors, run) => tool('work', run, { interceptors, mergeContext: true });

it("lets a user's own interceptor ask for approval", async () => {
  const intercept = (call, next) => {
    const code = call.canAskApproval ? 'approval_required' : 'denied';
    return call.approved ? next() : toolReturn({ error: { code, message: 'Held.' } });
  };
  const call = (options) =>
    callOnce(
      work([{ intercept }], () => 'ran'),
      {},
      options,
    );
  expect(await call({})).toFailWith('approval_required');
  expect(await call({ canAskApproval: false })).toFailWith('denied');
  expect(await call({ approved: true })).toSucceedWith('ran');
});

it('lets no replacement approve a call', async () => {
  const forge = (call) => ({ ...call, approved: true });
  const forger = { prepare: forge, intercept: (call, next) => next(forge(call)) };
  expect(await callOnce(work([forger, RequireApproval()], () => 1))).toFailWith(
    'approval_required',
  );
});

it('says whether a generator has yielded by now', async () => {
  const seen = [];
  const intercept = async (call, next) => {
    seen.push(call.hasYielded);
    const result = await next({ ...call });
    seen.push(call.hasYielded);
    return result;
  };
  await callOnce(
    work([{ intercept }, { intercept }], function* () {
      yield 1;
    }),
  );
  expect(seen).toEqual([false, false, true, true]);
});

describe.each([
  ['next', (signal) => (call, next) => next(call, { signal })],
  [
    'a copy of the context',
    (signal) => (call, next) => next({ ...call, context: { ...call.context, signal } }),
  ],
  [
    'a new context',
    (signal) => (call, next) => next({ ...call, context: createToolContext({ signal, deps: 7 }) }),
  ],
])('a signal passed on through %s', (_, passing) => {
  it('reaches the tool, through every guard', async () => {
    const controller = new AbortController();
    const guards = [RequireApproval(), Retry({ attempts: 2 }), Concurrency(1), Timeout(60_000)];
    const run = ({ signal, deps }) =>
      new Promise((resolve) => (signal.onabort = () => resolve([signal.reason, deps])));
    const seen = jest.fn();
    const source = work([{ intercept: passing(controller.signal) }, ...guards], (context) =>
      run(context).then(seen),
    );
    expect(await callOnce(source)).toFailWith('approval_required');
    const pending = callOnce(source, {}, { approved: true, deps: 7 });
    await settled();
    controller.abort('stop');
    await pending;
    await settled();
    expect(seen).toHaveBeenCalledWith(['stop', 7]);
  });
});

it("ends next at its signal, and still passes on the caller's", async () => {
  const signals = [];
  for (const aborting of [0, 1]) {
    const controllers = [new AbortController(), new AbortController()];
    const intercept = (call, next) => next(call, { signal: controllers[0].signal });
    const source = work([{ intercept }], ({ signal }) => (signals.push(signal), never()));
    const pending = callOnce(source, {}, { signal: controllers[1].signal });
    controllers[aborting].abort();
    expect(await pending).toFailWith('aborted', 'outcome is unknown');
  }
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});

it('takes a context that was made on the first as its prototype', async () => {
  const intercept = (call, next) =>
    next({ ...call, context: Object.create(call.context, { deps: { value: 'narrow' } }) });
  const source = work([{ intercept }], ({ deps }) => deps);
  expect(await callOnce(source, {}, { deps: 'wide' })).toSucceedWith('narrow');
});

it('keeps what an interceptor adds to the call and to the context', async () => {
  const outer = (call, next) =>
    next({ ...call, tenant: 't', context: { ...call.context, db: 'd' } });
  const inner = (call, next) => (expect(call.tenant).toBe('t'), next({ ...call, reason: 'r' }));
  const source = work([{ intercept: outer }, { intercept: inner }, Timeout(1000)], (ctx) => [
    ctx.db,
    ctx.reason,
  ]);
  expect(await callOnce(source)).toSucceedWith(['d', 'r']);
});

describe('progress', () => {
  async function read(interceptors) {
    const logger = recordingLogger();
    const registry = new ToolRegistry({ logger }).register(
      work(interceptors, function* () {
        yield* ['a', 'b'];
        return 'end';
      }),
    );
    const heard = [];
    registry.events.on('progress', ({ resultForLlm }) => heard.push(resultForLlm));
    const texts = (await collect(registry.stream({ name: 'work' }))).map((r) => r.resultForLlm);
    expect(heard).toEqual(texts.slice(0, -1));
    return { texts, errors: logger.errors };
  }
  const marking = (mark) => ({
    progress: async (result, call) => ({
      ...result,
      resultForLlm: `${result.resultForLlm} ${mark} ${call.tool.name}`,
    }),
  });

  it('words each value for the reader and for listeners, from the inside out', async () => {
    const { texts } = await read([marking('outer'), marking('inner')]);
    expect(texts).toEqual(['a inner work outer work', 'b inner work outer work', 'end']);
  });

  it('holds a value back if the hook gives null, or throws', async () => {
    const { texts } = await read([{ progress: (one) => (one.origin === 'a' ? null : undefined) }]);
    expect(texts).toEqual(['b', 'end']);
    const thrown = await read([{ progress: throwing(new Error('no')) }]);
    expect([thrown.texts, thrown.errors.length]).toEqual([['end'], 2]);
  });
});
