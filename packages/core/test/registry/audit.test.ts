import { Allow, Neural, RequireApproval, Retry, ToolRegistry } from 'toolwright';
import { collect, object, throwing, tool } from '../support';

function audited() {
  const params = object({ path: { type: 'string' }, force: { default: true } });
  const registry = new ToolRegistry({ neural: new Neural() }).register([
    tool('remove', (args) => void (args.path = 'changed'), { params }),
    tool('secret', () => {}, { interceptors: [Allow(() => false)] }),
    tool('pay', () => {}, { interceptors: [RequireApproval()] }),
    tool('flaky', throwing(new Error('no')), { interceptors: [Retry({ attempts: 3 })] }),
    tool('count', () => [1, 2, 3].values(), {}),
    tool('off', () => {}),
    tool('relay', ({ to }, { neural }) => neural.call(to), {
      params: object({}),
      mergeContext: true,
    }),
  ]);
  const events = [];
  registry.disable('off').events.on('audit', (event) => events.push(event));
  const outcomes = () => events.map(({ toolName, outcome }) => `${toolName} ${outcome}`);
  return { registry, events, outcomes };
}

it('says who ran what, with the arguments as the tool got them', async () => {
  const [{ registry, events }, deps] = [audited(), { user: 'u' }];
  await registry.call(
    { id: 'c1', name: 'remove', arguments: '{"path":"a","toolcall_reason":"Asked."}' },
    { deps, conversationId: 'talk', approved: true, decidedBy: 'reviewer' },
  );
  expect(events).toEqual([
    {
      toolName: 'remove',
      callId: 'c1',
      arguments: { path: 'a', force: true },
      reason: 'Asked.',
      outcome: 'ok',
      durationMs: expect.any(Number),
      deps,
      conversationId: 'talk',
      decidedBy: 'reviewer',
    },
  ]);
  expect(events[0].deps).toBe(deps);
});

it('gives the time that a call took', async () => {
  jest.useFakeTimers();
  const { registry, events } = audited();
  await registry.register(tool('slow', () => jest.advanceTimersByTime(40))).call({ name: 'slow' });
  jest.useRealTimers();
  expect(events[0].durationMs).toBe(40);
});

const CALLS = [
  ['nothing', {}, 'unknown_tool'],
  ['off', {}, 'unknown_tool'],
  ['secret', {}, 'forbidden'],
  ['remove', { path: 1 }, 'invalid_arguments'],
  ['remove', '{"path":', 'invalid_json'],
  ['flaky', {}, 'execution_failed'],
  ['count', {}, 'ok'],
];

it.each(CALLS)('comes once for %s with %j, through each door', async (name, args, outcome) => {
  const { registry, outcomes } = audited();
  const request = { name, arguments: args };
  await registry.call(request);
  await collect(registry.stream(request));
  await (await registry.allowed()).callAll([request]);
  await registry.neural.call(name, args).catch(() => {});
  expect(outcomes()).toEqual(Array(4).fill(`${name} ${outcome}`));
});

it("comes for a tool's own calls, in the same conversation and with no approval", async () => {
  const { registry, events, outcomes } = audited();
  const options = { conversationId: 'talk', approved: true, decidedBy: 'reviewer' };
  await registry.call({ name: 'relay', arguments: { to: 'pay' } }, options);
  expect(outcomes()).toEqual(['pay denied', 'relay execution_failed']);
  expect([events[0].conversationId, events[0].decidedBy]).toEqual(['talk', undefined]);
});

it('gives a listener its own copy of the arguments', async () => {
  const { registry } = audited();
  registry.events.on('audit', (event) => (event.arguments.masked = true));
  expect((await registry.call({ name: 'pay' })).meta.arguments).toEqual({});
});
