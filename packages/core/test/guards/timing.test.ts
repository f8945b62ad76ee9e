import {
  Concurrency,
  Neural,
  RequireApproval,
  Retry,
  Timeout,
  ToolRegistry,
  UserInterruptError,
} from 'toolwright';
import { callOnce, collect, deferred, never, object, throwing, tool } from '../support';

const guarded = (interceptors, run, options) => tool('work', run, { interceptors, ...options });
const advance = (ms) => jest.advanceTimersByTimeAsync(ms);
const failing = () => jest.fn().mockRejectedValue(new Error('busy'));

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('Timeout', () => {
  it('answers on time, and aborts the signal whenever it is read', async () => {
    const seen = [];
    const early = guarded([Timeout(100)], (ctx) => (seen.push({ signal: ctx.signal }), never()), {
      mergeContext: true,
    });
    const late = guarded([Timeout(100)], (ctx) => (seen.push(ctx), never()), {
      mergeContext: true,
    });
    const answered = jest.fn();
    for (const source of [early, late]) void callOnce(source).then(answered);
    await advance(99);
    expect(answered).not.toHaveBeenCalled();
    await advance(1);
    expect(answered.mock.calls.map(([{ error }]) => error.code)).toEqual(['timeout', 'timeout']);
    expect(seen.map(({ signal }) => signal.reason.name)).toEqual(['TimeoutError', 'TimeoutError']);
  });

  it('counts the work that a tool does before its first wait', async () => {
    const answered = jest.fn();
    const run = () => (jest.advanceTimersByTime(80), never());
    void callOnce(guarded([Timeout(100)], run)).then(answered);
    await advance(20);
    expect(answered).toHaveBeenCalled();
  });

  it('leaves no timer behind, however the tool ends', async () => {
    const unreadable = async () => ({ [Symbol.asyncIterator]: throwing(new Error('locked')) });
    expect(await callOnce(guarded([Timeout(100)], async () => 1))).toSucceedWith(1);
    expect(await callOnce(guarded([Timeout(100)], unreadable))).toFailWith(
      'execution_failed',
      'locked',
    );
    expect(jest.getTimerCount()).toBe(0);
  });

  it('covers the whole of a stream', async () => {
    const source = guarded([Timeout(100)], async function* () {
      for (;;) yield await new Promise((resolve) => setTimeout(resolve, 40, 'tick'));
    });
    const results = collect(new ToolRegistry().register(source).stream({ name: 'work' }));
    await advance(200);
    expect((await results).map(({ origin, error }) => error?.code ?? origin)).toEqual([
      'tick',
      'tick',
      'timeout',
    ]);
  });

  it('keeps a tool from starting after its time is up', async () => {
    const [gate, run] = [deferred(), jest.fn()];
    const pending = callOnce(guarded([Timeout(100), RequireApproval(() => gate.promise)], run));
    await advance(100);
    expect(await pending).toFailWith('timeout');
    gate.resolve(false);
    await advance(0);
    expect(run).not.toHaveBeenCalled();
  });
});

describe('Retry', () => {
  it('doubles its wait, and gives the last failure', async () => {
    const [start, times] = [Date.now(), []];
    const run = () => Promise.reject(new Error(`attempt ${times.push(Date.now() - start)}`));
    const pending = callOnce(guarded([Retry({ attempts: 3, backoffMs: 100 })], run));
    await advance(1000);
    expect(await pending).toFailWith('execution_failed', 'attempt 3');
    expect(times).toEqual([0, 100, 300]);
  });

  it('asks when about what was thrown', async () => {
    const run = jest.fn().mockRejectedValueOnce({ status: 503 }).mockRejectedValue({ status: 400 });
    await callOnce(guarded([Retry({ attempts: 9, when: ({ status }) => status >= 500 })], run));
    expect(run).toHaveBeenCalledTimes(2);
  });

  it.each([
    [false, 1],
    [true, 3],
  ])('with idempotent %s runs a hanging tool %i times', async (idempotent, runs) => {
    const run = jest.fn(never);
    const pending = callOnce(guarded([Retry({ attempts: 3 }), Timeout(100)], run, { idempotent }));
    await advance(1000);
    expect(await pending).toFailWith('timeout');
    expect(run).toHaveBeenCalledTimes(runs);
  });

  it.each([
    ['an interrupt', throwing(new UserInterruptError())],
    ['a result that has no text', () => Symbol()],
    [
      'a stream that has yielded',
      function* () {
        yield 1;
        throw new Error('lost');
      },
    ],
    ['a denial, however deep', (ctx) => ctx.neural.call('relay')],
  ])('never repeats %s', async (_, body) => {
    const run = jest.fn(body);
    const registry = new ToolRegistry({ neural: new Neural() }).register([
      guarded([Retry({ attempts: 3, when: () => true })], run, {
        mergeContext: true,
        idempotent: true,
      }),
      tool('relay', (ctx) => ctx.neural.call('pay'), { mergeContext: true }),
      tool('pay', () => {}, { interceptors: [RequireApproval()] }),
    ]);
    expect((await registry.call({ name: 'work' })).ok).toBe(false);
    expect(run).toHaveBeenCalledTimes(1);
  });

  it('stops waiting at an abort', async () => {
    const [controller, run] = [new AbortController(), failing()];
    const pending = callOnce(
      guarded([Retry({ attempts: 3, backoffMs: 100 })], run),
      {},
      { signal: controller.signal },
    );
    await advance(50);
    controller.abort();
    expect(await pending).toFailWith('aborted');
    expect([run.mock.calls.length, jest.getTimerCount()]).toEqual([1, 0]);
  });

  it('stops when a time-out around it ends', async () => {
    const run = failing();
    const pending = callOnce(guarded([Timeout(150), Retry({ attempts: 9, backoffMs: 100 })], run));
    await advance(10_000);
    expect(await pending).toFailWith('timeout');
    expect(run).toHaveBeenCalledTimes(2);
  });
});

describe('Concurrency', () => {
  function queue() {
    const [started, gate] = [[], deferred()];
    const run = ({ n }) => (started.push(n), n === 0 ? gate.promise : n);
    const registry = new ToolRegistry({ interceptors: [Concurrency(1)] });
    registry.register([tool('work', run, { params: object({}) }), tool('other', () => 'free')]);
    const call = (n, options) => registry.call({ name: 'work', arguments: { n } }, options);
    return { started, gate, registry, call };
  }

  it('admits in order after a failure, and counts each tool apart', async () => {
    const { started, gate, registry, call } = queue();
    const calls = [0, 1, 2].map((n) => call(n));
    expect(await registry.call({ name: 'other' })).toSucceedWith('free');
    expect(started).toEqual([0]);
    gate.reject(new Error('no'));
    await Promise.all(calls);
    expect(started).toEqual([0, 1, 2]);
  });

  it('drops a call that is aborted while it waits, and loses no slot', async () => {
    const { started, gate, call } = queue();
    const controller = new AbortController();
    const [, aborted, last] = [call(0), call(1, { signal: controller.signal }), call(2)];
    controller.abort();
    expect(await aborted).toFailWith('aborted', 'before it ran');
    gate.resolve();
    await last;
    expect(started).toEqual([0, 2]);
  });

  it('does not start a tool that was disabled while the call waited', async () => {
    const { started, gate, registry, call } = queue();
    const [, waiting] = [call(0), call(1)];
    registry.disable('work');
    gate.resolve();
    expect(await waiting).toFailWith('unknown_tool');
    expect(started).toEqual([0]);
  });
});
