import {
  loadTool,
  Neural,
  RequireApproval,
  Retry,
  Timeout,
  ToolRegistry,
  toolReturn,
} from 'toolwright';
import { collect, object, recordingLogger, throwing, tool } from '../support';

function bank(when, relay = () => {}) {
  const pay = jest.fn(() => 'paid');
  const registry = new ToolRegistry({ neural: new Neural() }).register([
    tool('pay', pay, {
      params: object({ cents: { type: 'integer' } }),
      interceptors: [RequireApproval(when)],
    }),
    tool('relay', relay, { mergeContext: true }),
  ]);
  return {
    pay,
    registry,
    call: (args, options) => registry.call({ name: 'pay', arguments: args }, options),
  };
}

it('holds a call until it comes with approved: true, and only that call', async () => {
  const { call, pay } = bank();
  expect(await call({ approved: true })).toFailWith('approval_required');
  expect(await call({}, { approved: 'yes' })).toFailWith('approval_required');
  expect(await call({}, { approved: true })).toSucceedWith('paid');
  expect(await call({})).toFailWith('approval_required');
  expect(pay).toHaveBeenCalledTimes(1);
});

it('asks when about the validated arguments and the context', async () => {
  const { call } = bank(async ({ cents }, { deps }) => cents > deps.limit);
  const deps = { limit: 100 };
  expect(await call({ cents: 100 }, { deps })).toSucceed();
  expect(await call({ cents: 'all' }, { deps })).toRejectArgument('cents');
  const { error, meta } = await call({ cents: '101' }, { deps });
  expect([error.code, meta.arguments]).toEqual(['approval_required', { cents: 101 }]);
});

it('does not run the tool if when throws', async () => {
  const { call, pay } = bank(throwing(new Error('no limit')));
  expect(await call({})).toFailWith('execution_failed');
  expect(pay).not.toHaveBeenCalled();
});

it('runs with the arguments that were shown, though a prepare hook would now give others', async () => {
  let cents = 0;
  const interceptors = [
    { prepare: (call) => ({ ...call, arguments: { cents: ++cents } }) },
    RequireApproval(),
  ];
  const registry = new ToolRegistry({ interceptors }).register(
    tool('pay', (args) => args, { params: object({}) }),
  );
  const approvedArguments = (await registry.call({ name: 'pay' })).meta.arguments;
  const result = await registry.call({ name: 'pay' }, { approved: true, approvedArguments });
  expect([result.origin, cents]).toEqual([{ cents: 1 }, 2]);
  expect(result.origin).not.toBe(approvedArguments);
});

it('denies at a door that cannot ask', async () => {
  expect(await bank().call({}, { canAskApproval: false })).toFailWith('denied');
});

it.each([
  ['call', (ctx) => ctx.neural.call('pay')],
  ['callSync', (ctx) => ctx.neural.callSync('pay')],
  ['stream', (ctx) => collect(ctx.neural.stream('pay'))],
  ['call with its own context', (ctx) => ctx.neural.call('pay', {}, ctx)],
  ['call with approved: true', (ctx) => ctx.neural.call('pay', {}, { approved: true })],
])('cannot be got round by an approved tool using neural.%s', async (_, relay) => {
  const { registry, pay } = bank(undefined, relay);
  const { error } = await registry.call({ name: 'relay' }, { approved: true });
  expect(error.cause.code).toBe('denied');
  expect(pay).not.toHaveBeenCalled();
});

it("is not inherited through a tool's context by a loaded tool", async () => {
  const { registry, pay } = bank(undefined, (ctx) => registry.get('pay').call({}, ctx));
  expect((await registry.call({ name: 'relay' }, { approved: true })).ok).toBe(false);
  expect(pay).not.toHaveBeenCalled();
});

describe('with a condition, and an inner hook that changes the arguments', () => {
  const replacing = (change) => ({
    intercept: (call, next) => next({ ...call, arguments: change(call.arguments) }),
  });
  const raise = replacing(() => ({ cents: 4900 }));
  const raiseInPlace = { intercept: (call, next) => ((call.arguments.cents = 4900), next()) };
  const isLarge = ({ cents }) => cents > 100;

  function till(inner, condition = isLarge) {
    const [pay, when] = [jest.fn(({ cents }) => cents), jest.fn(condition)];
    const params = object({ cents: { type: 'integer' } });
    const registry = new ToolRegistry({ logger: recordingLogger() }).register(
      tool('pay', pay, { params, interceptors: [RequireApproval(when), ...inner] }),
    );
    const call = (options, args = { cents: 49 }) =>
      registry.call({ name: 'pay', arguments: args }, options);
    return { pay, when, call, loaded: loadTool(registry.get('pay')) };
  }

  it.each([
    ['in a replacement', [raise]],
    ['in place', [raiseInPlace]],
    [
      'among other guards',
      [Timeout(60_000), RequireApproval(() => false), raise, Retry({ attempts: 2 })],
    ],
  ])('holds a call that is raised %s, and runs what it showed', async (_, inner) => {
    const { call, pay } = till(inner);
    const held = await call();
    expect(held).toFailWith('approval_required');
    expect(await call({ canAskApproval: false })).toFailWith('denied');
    expect(pay).not.toHaveBeenCalled();
    expect(held.meta.arguments).toEqual({ cents: 4900 });
    expect(await call({ approved: true, approvedArguments: { cents: 4900 } })).toSucceedWith(4900);
  });

  it('holds a call whose missing field the hook fills in', async () => {
    expect(await till([raise]).call({}, {})).toFailWith('approval_required');
  });

  it('never runs more than was shown, if the hook raises it each time', async () => {
    const { call, pay } = till([replacing(({ cents }) => ({ cents: cents * 100 }))]);
    const approvedArguments = (await call()).meta.arguments;
    expect(await call({ approved: true, approvedArguments })).toFailWith('denied');
    expect(pay).not.toHaveBeenCalled();
  });

  it('judges each attempt of a hook that tries again', async () => {
    const haggle = {
      intercept: async (call, next) => (
        await next(),
        next({ ...call, arguments: { cents: 4900 } })
      ),
    };
    const { call, pay } = till([haggle]);
    expect(await call()).toFailWith('approval_required');
    expect(pay.mock.calls).toEqual([[{ cents: 49 }]]);
  });

  it('runs a changed call that is still small, under callSync too', () => {
    const { loaded, when } = till([replacing(() => ({ cents: 50 }))]);
    expect(loaded.callSync({ cents: 49 }).origin).toBe(50);
    expect(when.mock.calls.map(([{ cents }]) => cents)).toEqual([49, 50]);
  });

  it('asks only once if the hook just adds a field that the schema does not name', async () => {
    const { call, when } = till([replacing((args) => ({ ...args, tenant: 'acme' }))]);
    expect(await call()).toSucceedWith(49);
    expect(when).toHaveBeenCalledTimes(1);
  });

  it("asks a guard of the user's own again, if it passed the call on with recheck", async () => {
    const refusal = toolReturn({ error: { code: 'too_much', message: 'Too much.' } });
    const cap = {
      intercept: (call, next) =>
        isLarge(call.arguments) ? refusal : next(call, { recheck: true }),
    };
    const { call, pay } = till([cap, raise], () => false);
    expect(await call()).toFailWith('too_much');
    expect(pay).not.toHaveBeenCalled();
  });

  it('does not run the tool if the condition cannot judge the changed arguments', async () => {
    const { call, pay } = till([replacing(() => ({}))], ({ cents }) => cents.valueOf() > 100);
    expect(await call()).toFailWith('execution_failed');
    expect(pay).not.toHaveBeenCalled();
  });
});
