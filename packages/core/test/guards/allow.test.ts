import { Allow, Neural, Tool, ToolRegistry } from 'toolwright';
import { definitionError, never, object, recordingLogger, throwing, tool } from '../support';

const [admin, guest] = [{ role: 'admin' }, { role: 'guest' }];
const isAdmin = ({ role }) => role === 'admin';
const names = (tools) => tools.map(({ name }) => name);

function shop(rule = isAdmin, { hasRefund = true } = {}) {
  const [run, prepare, logger] = [jest.fn(() => 'ran'), jest.fn(), recordingLogger()];
  const guarded = (name) =>
    tool(name, run, {
      params: object({ cents: { type: 'integer' } }),
      interceptors: [{ prepare }, Allow(rule)],
      promptPosition: ['system_msg_prompt', null],
      formatToPrompt: () => name,
    });
  const registry = new ToolRegistry({ logger, neural: new Neural() }).register([
    tool('refund_status', ({ neural }) => neural.call('refund'), { mergeContext: true }),
    ...(hasRefund ? [guarded('refund'), guarded('refund_all')] : []),
  ]);
  return { registry, run, prepare, logger };
}

describe.each([
  ['a rule', isAdmin],
  ['an async rule', async (deps) => isAdmin(deps)],
])('%s', (_, rule) => {
  it('refuses before the arguments are read, in the words for a tool that does not exist', async () => {
    const { registry, run, prepare } = shop(rule);
    const request = { name: 'refund', arguments: '{"cents":' };
    const absent = await shop(rule, { hasRefund: false }).registry.call(request, { deps: guest });
    for (const view of [registry, await registry.allowed(guest)]) {
      const result = await view.call(request, { deps: guest, approved: true });
      expect([result.error.code, result.resultForLlm]).toEqual(['forbidden', absent.resultForLlm]);
    }
    expect([run.mock.calls, prepare.mock.calls]).toEqual([[], []]);
    expect(await registry.call({ name: 'refund' }, { deps: admin })).toSucceedWith('ran');
  });

  it('suggests only what the caller may use', async () => {
    const ask = async (deps) =>
      (await shop(rule).registry.call({ name: 'refun' }, { deps })).resultForLlm;
    expect(await ask(guest)).toMatch(/Did you mean refund_status\?$/);
    expect(await ask(admin)).toMatch(/refund_all/);
  });

  it("hides the tool from everything that a caller's view shows", async () => {
    const { registry } = shop(rule);
    const view = (await registry.allowed(guest)).select(() => true);
    expect([names(view.list()), names(view.search('refund'))]).toEqual([
      ['refund_status'],
      ['refund_status'],
    ]);
    expect([view.has('refund'), view.getSchemas().length]).toEqual([false, 1]);
    expect(view.renderPrompts('chat', { deps: guest })).toEqual({});
    const own = await registry.allowed(admin);
    expect(own.renderPrompts('chat', { deps: admin }).system_msg_prompt).toBe(
      'refund\n\nrefund_all',
    );
  });

  it('holds for a program and for a neural call', async () => {
    const { registry } = shop(rule);
    await expect(registry.get('refund').call({}, { deps: guest })).rejects.toMatchObject({
      code: 'forbidden',
    });
    const { error } = await registry.call({ name: 'refund_status' }, { deps: guest });
    expect([error.cause.code, error.message]).toEqual([
      'forbidden',
      'There is no tool named "refund".',
    ]);
    expect(await registry.call({ name: 'refund_status' }, { deps: admin })).toSucceedWith('ran');
  });
});

it('asks for no prompt of a forbidden tool, and leaves out one whose rule it cannot wait for', () => {
  expect(shop().registry.renderPrompts('chat', { deps: guest })).toEqual({});
  expect(shop().registry.renderPrompts('chat', { deps: admin })).not.toEqual({});
  const { registry, logger } = shop(async () => true);
  expect(registry.renderPrompts('chat', { deps: admin })).toEqual({});
  expect(logger.warnings).toEqual([expect.stringContaining('registry.allowed(deps)')]);
});

it.each([
  ['throws', throwing(new Error('down')), true],
  ['rejects', () => Promise.reject(new Error('down')), true],
  ['gives something other than true', () => 'admin', false],
])('refuses if a rule %s', async (_, rule, isLogged) => {
  const { registry, logger } = shop(rule);
  expect(await registry.call({ name: 'refund' }, { deps: admin })).toFailWith('forbidden');
  expect(names((await registry.allowed(admin)).list())).toEqual(['refund_status']);
  expect(logger.errors.length > 0).toBe(isLogged);
});

it('asks again at each call, and hides a restricted tool that came after the view', async () => {
  const [{ registry }, user] = [shop(), { ...admin }];
  const view = await registry.allowed(user);
  registry.register([
    tool('late', () => 1, { interceptors: [Allow(isAdmin)] }),
    tool('open', () => 1),
  ]);
  expect([view.has('late'), view.has('open')]).toEqual([false, true]);
  user.role = 'guest';
  expect(await view.call({ name: 'refund' }, { deps: user })).toFailWith('forbidden');
});

it('ends a call at an abort though a rule never answers', async () => {
  const controller = new AbortController();
  const calls = ['refund', 'nothing'].map((name) =>
    shop(never).registry.call({ name }, { signal: controller.signal }),
  );
  controller.abort();
  expect((await Promise.all(calls)).map(({ error }) => error.code)).toEqual([
    'aborted',
    'unknown_tool',
  ]);
});

it('needs every rule: of the registry, the parent class, the class and the method', async () => {
  const has = (right) => Allow((rights, { name }) => name === 'act' && rights.includes(right));
  @has('parent')
  class Parent {}
  @has('class')
  class Child extends Parent {
    @Tool({ description: 'Acts.' }) @has('method') act() {}
  }
  const registry = new ToolRegistry({ interceptors: [has('registry')] }).register(Child);
  const all = ['registry', 'parent', 'class', 'method'];
  expect(await registry.call({ name: 'act' }, { deps: all })).toSucceed();
  for (const missing of all) {
    const deps = all.filter((right) => right !== missing);
    expect(await registry.call({ name: 'act' }, { deps })).toFailWith('forbidden');
  }
});

it('refuses a rule that is no function', () => {
  expect(definitionError(() => Allow(true)).code).toBe('invalid_option');
});
