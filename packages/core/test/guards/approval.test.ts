import { Neural, RequireApproval, ToolRegistry } from 'toolwright';
import { collect, object, throwing, tool } from '../support';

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
