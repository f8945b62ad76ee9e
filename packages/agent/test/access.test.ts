import { Allow, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { Brain, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import { allText, approving, calls, never, registryOf, results, scripted, tool } from './helpers';

const [admin, guest] = [{ role: 'admin' }, { role: 'guest' }];
const forAdmins = Allow(async ({ role }) => role === 'admin');
const offered = ({ tools }) => tools.map(({ name }) => name);

function listen(registry) {
  const events = [];
  registry.events.on('audit', (event) => events.push(event));
  const outcomes = () => events.map(({ toolName, outcome }) => `${toolName} ${outcome}`);
  return { events, outcomes };
}

describe.each([false, true])('with deferred %s, a forbidden tool', (deferred) => {
  async function run(hasTool, deps) {
    const wipe = jest.fn();
    const prompt = { promptPosition: ['system_msg_prompt', null], formatToPrompt: () => 'Wiping.' };
    const tools = new ToolRegistry().register(
      [
        tool('wipe_log', () => {}),
        ...(hasTool ? [tool('wipe', wipe, { interceptors: [forAdmins], ...prompt })] : []),
      ],
      { deferred },
    );
    const audit = listen(tools);
    const replies = [
      calls(['search_tools', { query: 'wipe' }, 'a']),
      calls(['wipe', {}, 'b']),
      'ok',
    ];
    const chain = scripted('c', replies, { tools });
    await chain.run('go', { deps });
    return { wipe, audit, seen: chain.requests.map((one) => [offered(one), allText(one)]) };
  }

  it('leaves every request as it would be with no such tool', async () => {
    const { wipe, audit, seen } = await run(true, guest);
    expect(seen).toEqual((await run(false, guest)).seen);
    expect([wipe.mock.calls, audit.outcomes().at(-1)]).toEqual([[], 'wipe forbidden']);
  });

  it('runs for a caller who may use it', async () => {
    const { wipe, seen } = await run(true, admin);
    expect([wipe.mock.calls.length, seen[2][1].includes('Wiping.')]).toEqual([1, true]);
  });
});

it('asks about a tool that is registered in mid-run', async () => {
  for (const [deps, names] of [
    [guest, ['load']],
    [admin, ['load', 'wipe']],
  ]) {
    const load = () => void tools.register(tool('wipe', () => {}, { interceptors: [forAdmins] }));
    const tools = registryOf(tool('load', load));
    const chain = scripted('c', [calls(['load']), 'ok'], { tools });
    await chain.run('go', { deps });
    expect(offered(chain.requests[1])).toEqual(names);
  }
});

it('asks again when an approved call resumes', async () => {
  const pay = jest.fn();
  const tools = [tool('pay', pay, { interceptors: [forAdmins, RequireApproval()] })];
  const chain = scripted('c', [calls(['pay']), 'ok'], { tools });
  const paused = await chain.run('go', { deps: admin });
  const { intermediateMsgs } = await chain.resume(paused.checkpoint, {
    ...approving(paused),
    deps: guest,
  });
  expect([results(intermediateMsgs), pay.mock.calls]).toEqual([
    ['Error: There is no tool named "pay".'],
    [],
  ]);
});

it('takes an async tools function, and does not wait for one, or for a rule, past an abort', async () => {
  const tools = async () => registryOf(tool('add', () => 3));
  const { intermediateMsgs } = await scripted('c', [calls(['add']), 'ok'], { tools }).run('go');
  expect(results(intermediateMsgs)).toEqual(['3']);
  for (const tools of [never, [tool('add', () => 3, { interceptors: [Allow(never)] })]]) {
    const controller = new AbortController();
    const running = scripted('c', ['ok'], { tools }).run('go', { signal: controller.signal });
    controller.abort();
    expect((await running).state).toBe('aborted');
  }
});

it("takes a tool's own approval_required for a failure, behind an interceptor too", async () => {
  const own = () => toolReturn({ error: { code: 'approval_required', message: 'Ask.' } });
  const logger = { warn: jest.fn() };
  const tools = new ToolRegistry({ logger }).register(
    tool('own', own, { interceptors: [{ intercept: (_, next) => next() }] }),
  );
  expect((await scripted('c', [calls(['own']), 'ok'], { tools }).run('go')).state).toBe(
    'succeeded',
  );
  expect(logger.warn).toHaveBeenCalledWith(expect.stringContaining('@RequireApproval'));
});

it('asks again if a deploy has given the approved call another field', async () => {
  const pay = jest.fn();
  const desk = (properties, replies) =>
    scripted('c', replies, {
      tools: [
        tool('pay', (args) => pay(args), {
          params: { type: 'object', properties },
          interceptors: [RequireApproval()],
        }),
      ],
    });
  const paused = await desk({ euros: {} }, [calls(['pay', { euros: 49 }])]).run('go');
  const deployed = desk({ amount: { default: 4900 } }, ['ok']);
  const again = await deployed.resume(paused.checkpoint, approving(paused));
  expect([again.pending[0].arguments, pay.mock.calls]).toEqual([{ euros: 49, amount: 4900 }, []]);
  await deployed.resume(again.checkpoint, approving(again));
  expect(pay).toHaveBeenCalledWith({ euros: 49, amount: 4900 });
});

describe('the audit', () => {
  function desk(replies) {
    const params = { type: 'object', properties: { cents: { default: 5 } } };
    const tools = registryOf(
      tool('pay', () => 'paid', { params, interceptors: [RequireApproval()] }),
    );
    const clerk = scripted('clerk', replies, { tools: () => tools });
    const planner = scripted('planner', [calls(['team', { task: 'Pay.' }]), 'done', 'done'], {
      Kind: DCChains,
      chains: [new SeqChains({ name: 'team', chains: [clerk] })],
      tools,
    });
    return { brain: new Brain({ chain: planner }), clerk, ...listen(tools) };
  }
  const turn = { conversationId: 'talk', deps: admin };

  it('has each decision with who made it, and the sub-chain around it', async () => {
    const { brain, events, outcomes } = desk([calls(['pay', {}, 'a'], ['pay', {}, 'b']), 'ok']);
    await brain.run('go', turn);
    expect(outcomes()).toEqual(['pay approval_required', 'pay approval_required', 'team paused']);
    events.length = 0;
    const decisions = { a: { approved: true, by: 'lead' }, b: { approved: false, by: 'finance' } };
    await brain.resume({ ...turn, decisions });
    const paid = { toolName: 'pay', arguments: { cents: 5 }, ...turn };
    expect(events.sort((x, y) => x.callId.localeCompare(y.callId))).toMatchObject([
      { ...paid, outcome: 'ok', decidedBy: 'lead' },
      { ...paid, outcome: 'denied', decidedBy: 'finance' },
      { toolName: 'team', outcome: 'ok', ...turn },
    ]);
  });

  it('has the denial that a new turn brings, once', async () => {
    const { brain, events, outcomes } = desk([calls(['pay'])]);
    await brain.run('go', turn);
    events.length = 0;
    await brain.run('never mind', turn);
    await brain.run('thanks', turn);
    expect(outcomes()).toEqual(['pay denied', 'team denied']);
  });

  it('has the denial of a call whose run is aborted after its own chain paused', async () => {
    const { clerk, outcomes } = desk([calls(['pay'])]);
    const controller = new AbortController();
    const stop = () => new Promise(setImmediate).then(() => controller.abort());
    const other = scripted('other', [calls(['stop'])], { tools: [tool('stop', stop)] });
    await new ParallelChains({ name: 'both', chains: [clerk, other] }).run('go', {
      signal: controller.signal,
    });
    expect(outcomes()).toEqual(['pay approval_required', 'pay denied']);
  });

  it("has unknown calls, cut-off ones and the runtime's own tools", async () => {
    const tools = new ToolRegistry().register(
      tool('add', () => 3),
      { deferred: true },
    );
    const { outcomes } = listen(tools);
    const replies = [
      calls(['add']),
      calls(['search_tools', { query: 'add' }]),
      { ...calls(['add']), finish: 'length' },
      'ok',
    ];
    await scripted('c', replies, { tools }).run('go');
    expect(outcomes()).toEqual(['add unknown_tool', 'search_tools ok', 'add invalid_json']);
  });
});
