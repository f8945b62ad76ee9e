import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Allow, defineTool, Neural, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, ParallelChains } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { replayStore } from '../src/replay/replay-store';
import { openStore } from '../src/trace/store';
import { calls, chain, planner } from './support/conversations';

let directory, memory;
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'toolwright-replay-'));
  memory = new FileMemory({ directory, fsync: false });
});
afterEach(() => rmSync(directory, { recursive: true }));

const [text, integer] = [{ type: 'string' }, { type: 'integer' }];
const fields = (properties, required = []) => ({ type: 'object', properties, required });
const tool = (name, params?, more?) =>
  defineTool({ name, description: name, params, run: () => 'done', ...more });
const external = (name, params?) => defineTool({ name, description: name, params, external: true });
const registry = (tools, options?) => new ToolRegistry(options).register(tools);
const guarded = { interceptors: [RequireApproval()] };

const desk = (tools, replies, options?) => chain('desk', replies, {}, { tools, ...options });
async function talk(runnable, conversationId = 'one') {
  const brain = new Brain({ chain: runnable, memory, logger: { warn() {} } });
  const { pending } = await brain.run('Go.', { conversationId });
  return (decision) =>
    brain.resume({ conversationId, decisions: { [pending[0].callId]: decision } });
}

function replay(tools, { deps, from = directory, ...settings } = {}) {
  const all = { since: 0, ignore: [], maxListed: Infinity, onProgress() {}, ...settings };
  return replayStore({ tools, deps }, openStore(from, {}), all);
}
const causes = ({ groups }) => groups.map((one) => `${one.count} ${one.toolName} ${one.message}`);
const codes = ({ groups }) => groups.map((one) => `${one.count} ${one.toolName} ${one.code}`);

it('groups what is no longer valid by tool and cause, and counts each call once', async () => {
  const order = (item, required?) => fields({ id: text, items: { items: item } }, required);
  const before = registry([tool('order', order({})), tool('find_user'), tool('ping')]);
  const replies = [calls('order', { items: ['a', 'b'] }), calls('find_user'), calls('ping')];
  await talk(desk(before, [...replies, 'Done.']));
  await talk(desk(before, [calls('order', { id: 'A', items: [1, 'c'] }), 'Done.']), 'two');
  expect(await replay(before)).toMatchObject({ ok: true, calls: { checked: 4, groups: [] } });

  const after = registry([tool('order', order(integer, ['id'])), tool('find_users'), tool('ping')]);
  after.disable('ping');
  const report = await replay(after);
  expect(report).toMatchObject({ ok: false, conversations: 2, calls: { checked: 4, broken: 4 } });
  expect(causes(report.calls)).toEqual([
    '1 find_user The module has no such tool. Did you mean find_users?',
    '2 order /items/*: expected integer',
    '1 order /id: expected string (required)',
    '1 ping It is disabled.',
  ]);
  expect(report.calls.groups[1].calls).toContainEqual({
    conversationId: 'two',
    callId: expect.any(String),
    received: '"c"',
  });
  const few = await replay(after, { maxListed: 1, ignore: ['ping', 'find_user'] });
  expect(few.calls.groups[0]).toMatchObject({ count: 2, calls: { length: 1 } });
  expect(few.calls).toMatchObject({ checked: 2, skipped: 2 });
});

it('finds nothing in unchanged tools, whatever the model and the hooks got wrong', async () => {
  const refuse = () => Promise.reject(new Error('No.'));
  const make = (options) =>
    registry(
      [
        tool('stock.count', fields({ shelf: integer, note: text }, ['shelf'])),
        tool('closed', { ...fields({}), additionalProperties: false }),
        tool('vetoed', fields({ id: text }, ['id']), { interceptors: [{ prepare: refuse }] }),
        tool('secret', fields({ id: text }, ['id']), { interceptors: [Allow(() => false)] }),
      ],
      { thinkAugment: true, ...options },
    );
  const { name: wireName } = make().getSchemas()[0].function;
  const toolCalls = [
    [wireName, '{"shelf":1,"note":null}'],
    [wireName, '{"shelf":"2",}'],
    [wireName, '{"shelf":"top"}'],
    [wireName, '{"shelf":'],
    ['closed', '{"toolcall_reason":"Why not."}'],
    ['vetoed', '{}'],
    ['secret', '{}'],
    ['made_up', '{}'],
  ].map(([name, args]) => ({ name, arguments: args }));
  for (const [repair, checked] of [
    [true, 4],
    [false, 3],
  ]) {
    const strict = make({ repair });
    strict.getSchemas('openai-chat', { strict: true });
    await memory.deleteConversation('one');
    await talk(desk(strict, [{ toolCalls }, 'Done.']));
    const { calls: section } = await replay(make({ repair }));
    expect(section).toEqual({ checked, skipped: 8 - checked, broken: 0, groups: [] });
  }
});

it("tells a lost tool from a sub-chain and from the runtime's tools", async () => {
  const tools = registry(tool('add_todo', fields({ task: text })));
  const output = fields({ done: { type: 'boolean' } });
  const task = { task: 'Go.' };
  const worker = desk(tools, [calls('add_todo', task), calls('final_answer')], { output });
  const both = new ParallelChains({ name: 'both', chains: [chain('quiet', ['Nothing.'])] });
  await talk(planner([calls('desk', task), calls('both', task), 'Done.'], [worker, both]));

  const { calls: section } = await replay(registry(tool('other')));
  expect([codes(section), section.skipped]).toEqual([['1 add_todo unknown_tool'], 3]);
});

it('runs prepare hooks with deps, and no tool, interceptor or listener', async () => {
  const before = registry(tool('find', fields({ order: text })));
  await talk(desk(before, [calls('find', { order: 'A' }), 'Done.']));
  const heard = jest.fn();
  const after = (prepare) => {
    const more = { run: heard, interceptors: [{ prepare, intercept: heard }, Allow(heard)] };
    const params = fields({ id: text, shop: text }, ['id', 'shop']);
    return registry([tool('find', params, more), tool('shop', undefined, { run: heard })], {
      neural: new Neural(),
    });
  };
  const translating = after((call) => ({
    ...call,
    arguments: { id: call.arguments.order, shop: call.context.deps.shop },
  }));
  for (const event of ['call', 'result', 'audit']) translating.events.on(event, heard);
  expect((await replay(translating, { deps: { shop: 'Leeds' } })).ok).toBe(true);
  expect(causes((await replay(translating)).calls)).toEqual([expect.stringMatching(/--deps/)]);

  const asking = after((call) => call.context.neural.call('shop'));
  expect(causes((await replay(asking)).calls)).toEqual([expect.stringMatching(/calls a tool/)]);
  expect(heard).not.toHaveBeenCalled();
});

it("checks a reviewer's edit, and a call that was denied", async () => {
  const refund = (cents) => registry(tool('refund', fields({ cents }), guarded));
  const ask = (cents, id) => talk(desk(refund(integer), [calls('refund', { cents }), 'Ok.']), id);
  const [edit, deny] = [await ask(5, 'edited'), await ask(70, 'denied')];
  await edit({ approved: true, arguments: { cents: 50 } });
  await deny({ approved: false });

  const { calls: section, pending } = await replay(refund({ ...integer, maximum: 10 }));
  expect(section.groups[0].calls.map(({ received }) => received).sort()).toEqual(['50', '70']);
  expect(pending.checked).toBe(0);
});

describe('a pending approval', () => {
  const refund = (properties, required?) => tool('refund', fields(properties, required), guarded);
  const limit = { ...integer, default: 5 };

  it.each([
    ['nothing changed', refund({ id: text, limit }), undefined],
    ['an optional field is new', refund({ id: text, limit, note: text }), undefined],
    ['a default changed', refund({ id: text, limit: { ...limit, default: 9 } }), undefined],
    ['a default is new', refund({ id: text, limit, more: limit }), 'asks_again'],
    ['a field is required', refund({ id: text, note: text }, ['note']), 'invalid_arguments'],
    [
      'the default that was shown is too high',
      refund({ limit: { maximum: 1 } }),
      'invalid_arguments',
    ],
    ['the tool is gone', tool('other'), 'unknown_tool'],
  ])('is judged as a real resume ends when %s', async (_, after, code) => {
    await talk(desk(registry(refund({ id: text, limit })), [calls('refund', { id: 'A' })]));
    const tools = registry(after);
    const report = await replay(tools, { since: Infinity });
    expect([report.ok, report.pending.checked]).toEqual([!code, 1]);
    expect(codes(report.pending)).toEqual(code ? [`1 refund ${code}`] : []);

    const outcomes = [];
    tools.events.on('audit', ({ outcome }) => outcomes.push(outcome));
    const brain = new Brain({ chain: desk(tools, ['Done.']), memory });
    const [{ callId }] = await brain.pending('one');
    await brain.resume({ conversationId: 'one', decisions: { [callId]: { approved: true } } });
    expect(outcomes).toEqual([code === 'asks_again' ? 'approval_required' : (code ?? 'ok')]);
  });

  it('is an ordinary call once a new message has closed it', async () => {
    await talk(desk(registry(refund({})), [calls('refund')]));
    expect((await replay(registry(tool('other')))).calls.checked).toBe(0);
    await talk(desk(registry(refund({})), ['Never mind.']));
    const report = await replay(registry(tool('other')));
    expect(report).toMatchObject({ calls: { broken: 1 }, pending: { checked: 0 } });
    expect((await replay(registry(tool('other')), { since: Date.now() + 1 })).ok).toBe(true);
  });

  it('needs a checkpoint that this release can open', async () => {
    await talk(desk(registry(refund({})), [calls('refund')]));
    await memory.savePause('one', { ...(await memory.loadPause('one')), version: 99 });
    const { pending } = await replay(registry(refund({})));
    expect(codes(pending)).toEqual(['1 refund invalid_checkpoint']);
  });

  it.each([[undefined], ['c1'], [[null]], [[]], [[{ callId: 'c1' }]]])(
    'cannot resume if its pause lists %p',
    async (list) => {
      const tools = registry(refund({}));
      await talk(desk(tools, [calls('refund')]));
      const pause = await memory.loadPause('one');
      await memory.savePause('one', { ...pause, pending: list });
      const report = await replay(tools);
      expect(report).toMatchObject({ ok: false, pending: { checked: 1, broken: 1 } });
      expect(codes(report.pending)).toEqual(['1 refund invalid_checkpoint']);
      expect(report.pending.groups[0].calls).toMatchObject([{ callId: pause.pending[0].callId }]);

      await talk(desk(tools, ['Never mind.']));
      expect(await replay(tools)).toMatchObject({ ok: true, pending: { checked: 0 } });
    },
  );

  it('is listed if its pause is damaged and no trace names its call', async () => {
    const tools = registry(refund({}));
    await talk(desk(tools, [calls('refund')]));
    const pause = await memory.loadPause('one');
    await memory.savePause('one', { ...pause, pending: null });
    const emptied = { ...pause.input.intermediateTrace, records: [] };
    await memory.updateMessageTrace('one', pause.input.id, emptied);
    expect(codes((await replay(tools)).pending)).toEqual(['1 (unknown) invalid_checkpoint']);
  });
});

it('needs a tool that waits for its result to be external still', async () => {
  await talk(desk(registry(external('locate')), [calls('locate')]));
  expect((await replay(registry(external('locate')))).ok).toBe(true);
  expect(codes((await replay(registry(tool('locate')))).pending)).toEqual([
    '1 locate not_external',
  ]);
});

it("checks the calls that an application's own loop stored", async () => {
  const toolCalls = ['good', 'bad'].map((id) => ({ id, name: 'find', arguments: {} }));
  for (const message of [
    { id: 'a', role: 'assistant', toolCalls },
    { id: 'b', role: 'tool', toolCallId: 'good' },
    { id: 'c', role: 'tool', toolCallId: 'bad', isError: true },
  ]) {
    await memory.commitMessage('own', { content: '', createdAt: 1, ...message });
  }
  expect((await replay(registry(tool('other')))).calls).toMatchObject({ broken: 1, skipped: 1 });
});

it.each([
  ['v1', 1],
  ['v1-pauses', 3],
])('reads the released format in %s, and takes no sub-chain for a tool', async (name, waiting) => {
  const from = join(__dirname, '../../stores/test/fixtures', name);
  const tools = (order) =>
    registry([tool('look_up', fields({ order })), tool('refund', fields({ order }), guarded)]);
  const same = await replay(tools(text), { from });
  expect(same).toMatchObject({ ok: true, pending: { checked: waiting } });

  const changed = await replay(tools(integer), { from });
  expect(changed.calls.broken).toBeGreaterThan(0);
  expect([changed.calls.broken, changed.pending.broken]).toEqual([same.calls.checked, waiting]);
});
