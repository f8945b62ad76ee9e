import { Timeout } from 'toolwright';
import { aborted, deferred, newQueue, tool, until } from './support/setup';

async function collect(stream) {
  const seen = [];
  for await (const result of stream) seen.push(result.ok ? result.origin : result.resultForLlm);
  return seen;
}

/** A tool that runs until its signal aborts. */
function waiter(options = {}) {
  const [started, stopped] = [deferred(), deferred()];
  const run = async ({ signal }) => {
    started.resolve();
    await aborted(signal);
    stopped.resolve(signal.reason.name);
  };
  return { source: tool('wait', run, options), started: started.promise, reason: stopped.promise };
}

test('generators stream each value, their return value and their error', async () => {
  const { serve, connect } = newQueue();
  const repeats = function* () {
    yield* [{ n: 1 }, { n: 1 }, { n: 2 }];
  };
  await serve([
    tool('repeats', repeats, { idempotent: true }),
    tool('returns', async function* () {
      yield 1;
      return 1;
    }),
    tool('throws', async function* () {
      yield 1;
      throw new Error('Torn.');
    }),
  ]);
  const { registry, call } = await connect();
  const stream = (name) => collect(registry.stream({ name }));

  expect(await stream('repeats')).toEqual([{ n: 1 }, { n: 1 }, { n: 2 }]);
  expect(await stream('returns')).toEqual([1, 1]);
  expect(await stream('throws')).toEqual([1, 'Error: Torn.']);
  expect(await collect(registry.neural.stream('returns'))).toEqual([1, 1]);
  expect((await call('repeats')).origin).toEqual({ n: 2 });
});

test('a generator waits for its reader, and is closed when the reader leaves', async () => {
  const { serve, connect } = newQueue();
  const closed = deferred();
  const endless = function* () {
    let made = 0;
    try {
      for (;;) yield ++made;
    } finally {
      closed.resolve(made);
    }
  };
  await serve([tool('endless', endless), tool('ping', () => 'pong')]);
  const { registry, call } = await connect();

  for await (const { origin } of registry.stream({ name: 'endless' })) {
    await call('ping');
    if (origin === 3) break;
  }
  expect(await closed.promise).toBe(3);
});

test("the caller's cancellation reaches the tool", async () => {
  const { serve, connect } = newQueue();
  const { source, started, reason } = waiter();
  await serve([source], { leaseMs: 600_000 });
  const controller = new AbortController();
  const result = (await connect()).call('wait', {}, { signal: controller.signal });

  await started;
  controller.abort();
  expect((await result).error.code).toBe('aborted');
  expect(await reason).toBe('AbortError');
});

test.each(['caller', 'worker'])("the %s's time-out reaches the tool", async (side) => {
  const { serve, connect } = newQueue();
  const guarded = { interceptors: [Timeout(1500)] };
  const { source, reason } = waiter(side === 'worker' ? guarded : {});
  await serve([source]);
  const { call } = await connect({}, side === 'caller' ? guarded : {});

  expect((await call('wait')).error.code).toBe('timeout');
  expect(await reason).toBe('TimeoutError');
});

test('a call that is cancelled, or waits too long, in the queue never runs', async () => {
  const { serve, connect, redis, queue } = newQueue();
  const [started, release] = [deferred(), deferred()];
  const run = jest.fn();
  const block = () => (started.resolve(), release.promise);
  await serve([tool('block', block), tool('later', run), tool('ping', () => 1)], {
    concurrency: 1,
  });
  const { call } = await connect();
  const waiting = () => redis.llen(`bull:${queue}:wait`);
  const blocked = call('block');
  await started.promise;

  const controller = new AbortController();
  void call('later', {}, { signal: controller.signal });
  await until(async () => (await waiting()) === 1);
  controller.abort();
  const late = await (await connect({ queueTimeoutMs: 200 })).call('later');
  expect(late.error).toEqual({
    code: 'unavailable',
    message: 'later has not run: no worker was free to start it within 200 ms.',
  });
  await until(async () => (await waiting()) === 0);

  release.resolve('free');
  expect((await blocked).origin).toBe('free');
  await call('ping');
  expect(run).not.toHaveBeenCalled();
});

test('a tool is cancelled when its caller dies', async () => {
  const { serve, spawn } = newQueue();
  const { source, started, reason } = waiter();
  await serve([source], { leaseMs: 2000 });
  const caller = await spawn('caller.ts', { leaseMs: 2000 });

  await started;
  await caller.kill();
  expect(await reason).toBe('AbortError');
});
