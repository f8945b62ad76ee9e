import { getEventListeners } from 'node:events';
import { Concurrency, createIntermediate, Neural, Timeout, ToolRegistry } from 'toolwright';
import { callOnce, deferred, never, object, settled, tool } from '../support';

function spy(options = {}) {
  const seen = [];
  return {
    seen,
    source: tool('spy', (...args) => void seen.push(...args), { mergeContext: true, ...options }),
  };
}

afterEach(() => jest.restoreAllMocks());

it('holds what the caller gave, and the live intermediate', async () => {
  const { seen, source } = spy();
  const [intermediate, deps, { signal }] = [
    createIntermediate({ input: 'hi' }),
    { token: 'secret' },
    new AbortController(),
  ];
  const registry = new ToolRegistry({ neural: new Neural() }).register(source);
  const request = { id: 'c1', name: 'spy', arguments: { toolcall_reason: 'why' } };
  const result = await registry.call(request, { intermediate, deps, signal });
  const [ctx] = seen;
  expect(ctx).toMatchObject({ currentToolCallId: 'c1', reason: 'why', neural: expect.any(Neural) });
  expect(ctx.intermediate).toBe(intermediate);
  expect(ctx.deps).toBe(deps);
  expect(ctx.signal).toBe(signal);
  expect(JSON.stringify(result)).not.toContain('secret');
});

it('has only a signal in a bare call, whatever the model sends', async () => {
  const { seen, source } = spy({ params: object({}) });
  const forged = { intermediate: 1, neural: 1, currentToolCallId: 1, reason: 1, deps: 1 };
  await new ToolRegistry().register(source).call({ name: 'spy', arguments: forged });
  const [args, ctx] = seen;
  expect(args).toEqual(forged);
  expect(Object.keys(forged).filter((key) => ctx[key] !== undefined)).toEqual([]);
  expect(ctx.signal.aborted).toBe(false);
  expect(ctx.signal).toBe(ctx.signal);
});

it('is not passed to an unmarked tool', async () => {
  const { seen, source } = spy({ params: object({}), mergeContext: false });
  await callOnce(source, {}, { deps: 1 });
  expect(seen).toEqual([{}]);
});

it('makes a signal only when it is read, even under @Timeout', async () => {
  const signals = jest.spyOn(AbortController.prototype, 'signal', 'get');
  const { seen, source } = spy({ interceptors: [Timeout(60_000), Concurrency(1)] });
  await callOnce(source);
  expect(signals).not.toHaveBeenCalled();
  expect(seen[0].signal.aborted).toBe(false);
  expect(signals).toHaveBeenCalled();
});

it("keeps two users' calls apart while they wait in one queue", async () => {
  const gate = deferred();
  const run = async (ctx) => {
    await gate.promise;
    return [ctx.deps, ctx.currentToolCallId, ctx.reason];
  };
  const registry = new ToolRegistry().register(
    tool('who', run, { mergeContext: true, interceptors: [Concurrency(1)] }),
  );
  const users = ['a', 'b', 'c'];
  const calls = users.map((id) =>
    registry.call({ id, name: 'who', arguments: { toolcall_reason: id } }, { deps: id }),
  );
  gate.resolve();
  expect((await Promise.all(calls)).map(({ origin }) => origin)).toEqual(
    users.map((id) => [id, id, id]),
  );
});

describe('an abort', () => {
  it('before the call keeps the tool from running', async () => {
    const { seen, source } = spy();
    expect(await callOnce(source, {}, { signal: AbortSignal.abort() })).toFailWith(
      'aborted',
      'before it ran',
    );
    expect(seen).toEqual([]);
  });

  it('is answered at once though the tool ignores it', async () => {
    const controller = new AbortController();
    const pending = callOnce(tool('hang', never), {}, { signal: controller.signal });
    controller.abort();
    expect(await pending).toFailWith('aborted', 'outcome is unknown');
  });

  it('during a slow hook keeps the tool from starting afterwards', async () => {
    const [controller, gate] = [new AbortController(), deferred()];
    const { seen, source } = spy({ interceptors: [{ prepare: () => gate.promise }] });
    const pending = callOnce(source, {}, { signal: controller.signal });
    controller.abort();
    expect(await pending).toFailWith('aborted', 'before it ran');
    gate.resolve();
    await settled();
    expect(seen).toEqual([]);
  });

  it('leaves no listener on a signal that outlives its calls', async () => {
    const { signal } = new AbortController();
    const source = tool('read', async (ctx) => ctx.signal.aborted, {
      mergeContext: true,
      interceptors: [Timeout(60_000)],
    });
    await Promise.all(Array.from({ length: 30 }, () => callOnce(source, {}, { signal })));
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});
