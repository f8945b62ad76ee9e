import { Type } from '@sinclair/typebox';
import { Allow, External, RequireApproval, Tool, ToolRegistry, toolReturn } from 'toolwright';
import { Brain, DCChains, InMemoryMemory, ParallelChains, SeqChains } from 'toolwright/agent';
import { z } from 'zod';
import { allText, calls, collect, results, scripted, tool } from './helpers';

const Refund = Type.Object({
  euros: Type.Number({ minimum: 1 }),
  note: Type.Optional(Type.String({ default: 'none' })),
  shop: Type.Optional(Type.String()),
});

@Tool({
  description: 'Asks the user.',
  params: Type.Object({ question: Type.String() }),
  returns: Type.Object({ colour: Type.String() }),
})
@External()
class Ask {}

/** Each `start` is a new process over one store, with the clerk three containers down. */
function desk(first, { interceptors = [], more = [] } = {}) {
  const [memory, ran, audits, conversationId] = [new InMemoryMemory(), [], [], 'a'];
  const refund = tool('refund', (args) => (ran.push(args), `Paid ${args.euros}.`), {
    params: Refund,
    interceptors: [...interceptors, RequireApproval()],
  });
  const tools = new ToolRegistry().register([refund, Ask, ...more]);
  tools.events.on('audit', (event) => event.toolName !== 'team' && audits.push(event));
  const start = (replies, plans = []) => {
    const clerk = scripted('clerk', replies, { tools });
    const team = new SeqChains({
      name: 'team',
      chains: [new ParallelChains({ name: 'both', chains: [clerk] })],
    });
    const chain = scripted('boss', [...plans, 'Done.'], { Kind: DCChains, chains: [team] });
    return Object.assign(new Brain({ memory, chain }), { requests: clerk.requests });
  };
  const run = () => start([first], [calls(['team', { task: 'go' }])]).run('go', { conversationId });
  async function decide(decisions, deps) {
    const brain = start(['ok']);
    const stream = brain.resumeStream({ conversationId, decisions, deps });
    const events = (await collect(stream)).filter((one) => one.chainName === 'clerk' && one.callId);
    return { events, result: stream.result, requests: brain.requests };
  }
  const stored = () => memory.recall(conversationId);
  const recordOf = async (id) =>
    (await stored())
      .flatMap((one) => one.intermediateTrace?.records ?? [])
      .find((one) => one.toolCallId === id);
  return {
    run,
    decide,
    ran,
    audits,
    stored,
    recordOf,
    tools,
    pending: () => start([]).pending(conversationId),
  };
}

const refunding = calls(['refund', { euros: 500 }, 'r']);
const asking = calls(['ask', { question: 'Which?' }, 'q']);
const edit = (args) => ({ r: { approved: true, arguments: args, by: 'reviewer' } });

describe('an edited approval', () => {
  it('runs, and the tool, the model, the trace, the stream and the audit agree', async () => {
    const { run, decide, ran, audits, stored, recordOf } = desk(refunding);
    await run();
    const { events, result, requests } = await decide(edit({ euros: 50 }));
    const final = { euros: 50, note: 'none' };
    expect([result.state, ran]).toEqual(['succeeded', [final]]);
    expect(allText(requests[0])).toContain(
      `changed the arguments of this call to ${JSON.stringify(final)}`,
    );
    expect(events).toMatchObject([
      { type: 'tool_call', callId: 'r', arguments: final, waitedFor: 'approval' },
      { type: 'tool_result', text: 'Paid 50.', arguments: final, decidedBy: 'reviewer' },
    ]);
    expect(audits.at(-1)).toMatchObject({ outcome: 'ok', arguments: final, decidedBy: 'reviewer' });
    expect((await recordOf('r')).additionalKwargs).toMatchObject({
      __edited_arguments: JSON.stringify(final),
      __decided_by: 'reviewer',
    });
    expect(JSON.stringify(await stored())).toContain('"arguments":{"euros":500}');
  });

  const circular = {};
  circular.self = circular;
  it.each([
    ['out of range', edit({ euros: 0 }), /at \/euros, expected/],
    ['incomplete', edit({}), /\/euros/],
    ['null', edit(null), /\/euros/],
    ['broken JSON', edit('{"euros":'), /cut off/],
    ['circular', edit(circular), /cannot be used/],
    ['named args', { r: { approved: true, args: { euros: 5 } } }, /Name that "arguments"/],
    ['named editedArgs', { r: { approved: true, editedArgs: { euros: 5 } } }, /in "editedArgs"/],
    ['a result', { r: { approved: true, result: 'Paid.' } }, /waits for approval/],
  ])('changes nothing if it is %s', async (_, decisions, message) => {
    const { run, decide, ran, audits, stored, pending } = desk(refunding);
    await run();
    const before = [await stored(), await pending(), audits.length];
    await expect(decide(decisions)).rejects.toMatchObject({
      code: 'invalid_decision',
      message: expect.stringMatching(message),
    });
    expect([await stored(), await pending(), audits.length]).toEqual(before);
    await decide({ r: { approved: true } });
    expect(ran).toMatchObject([{ euros: 500 }]);
  });

  it('is no edit if it comes to the same arguments, and is ignored in a denial', async () => {
    const { run, decide, ran, recordOf } = desk(
      calls(['refund', { euros: 5 }, 'r'], ['refund', { euros: 6 }, 's']),
    );
    await run();
    await decide({ ...edit({ euros: 5 }), s: { approved: false, arguments: 7, by: 'reviewer' } });
    expect([ran.length, (await recordOf('r')).content]).toEqual([1, 'Paid 5.']);
    expect((await recordOf('s')).additionalKwargs.__decided_by).toBe('reviewer');
  });

  const preparing = (change) => ({
    interceptors: [
      {
        prepare: (call) => ({
          ...call,
          arguments: { ...call.arguments, ...change(call.arguments) },
        }),
      },
    ],
  });

  it('cannot pass a rule that a prepare hook sets', async () => {
    const rules = preparing(({ euros }) => ({ shop: 'north', euros: Math.min(euros, 600) }));
    const { run, decide, ran } = desk(refunding, rules);
    await run();
    await expect(decide(edit({ euros: 5, shop: 'south' }))).rejects.toThrow(
      /put "north" for \/shop/,
    );
    await expect(decide(edit({ euros: 900 }))).rejects.toThrow(/put 600 for \/euros/);
    await decide(edit({ euros: 5 }));
    expect(ran).toEqual([{ euros: 5, shop: 'north', note: 'none' }]);
  });

  it("keeps a field that a hook fixed from other deps than the reviewer's", async () => {
    const prepare = (call) => ({
      ...call,
      arguments: { ...call.arguments, shop: call.context.deps ?? 'north' },
    });
    const { run, decide, ran } = desk(refunding, { interceptors: [{ prepare }] });
    await run();
    await expect(decide(edit({ euros: 5, shop: 'south' }), 'hq')).rejects.toThrow(/for \/shop/);
    await decide(edit({ euros: 5 }), 'hq');
    expect(ran).toEqual([{ euros: 5, shop: 'north', note: 'none' }]);
  });

  it('cannot pass a cap by a change to the field that the cap depends on', async () => {
    const cap = preparing(({ euros, shop }) => ({ euros: Math.min(euros, shop ? 100 : 600) }));
    const { run, decide, ran } = desk(refunding, cap);
    await run();
    await expect(decide(edit({ euros: 500, shop: 'kiosk' }))).rejects.toThrow(/100 for \/euros/);
    expect(ran).toEqual([]);
  });

  it('is not converted a second time by a prepare hook', async () => {
    const { run, decide, ran } = desk(
      refunding,
      preparing(({ euros }) => ({ euros: euros * 100 })),
    );
    expect((await run()).pending[0].arguments.euros).toBe(50_000);
    await decide(edit({ euros: 5000 }));
    expect(ran).toMatchObject([{ euros: 5000 }]);
  });

  it('is refused for a caller who may not use the tool', async () => {
    const { run, decide, pending } = desk(refunding, {
      interceptors: [Allow((deps) => deps !== 'guest')],
    });
    await run();
    await expect(decide(edit({ euros: 5 }), 'guest')).rejects.toThrow(/not offered that tool/);
    expect(await pending()).toHaveLength(1);
  });

  it('works from a checkpoint, which an invalid edit leaves good', async () => {
    const { tools, ran } = desk();
    const chain = scripted('c', [refunding, 'ok'], { tools });
    const { checkpoint } = await chain.run('go');
    const invalid = chain.resumeStream(checkpoint, { decisions: edit({ euros: 0 }) });
    await expect(invalid.next()).rejects.toMatchObject({ code: 'invalid_decision' });
    const events = await collect(chain.resumeStream(checkpoint, { decisions: edit({ euros: 7 }) }));
    expect(events.map(({ type }) => type)).toEqual([
      'tool_call',
      'tool_result',
      'text_delta',
      'done',
    ]);
    expect(ran).toMatchObject([{ euros: 7 }]);
  });
});

describe('an error that is thrown while a decision is checked', () => {
  const thrown = new Error('The key is SECRET.');
  const fail = () => {
    throw thrown;
  };
  const prepare = (call) => void (call.arguments.euros === 5 && fail());
  const guarded = { params: Refund, interceptors: [{ prepare }, RequireApproval()] };
  it.each([
    ['a prepare hook', tool('refund', () => 1, guarded), { arguments: { euros: 5 } }],
    [
      'a refinement',
      tool('refund', undefined, {
        external: true,
        mergeContext: false,
        returns: z.string().refine(fail),
      }),
      { result: 'Paid.' },
    ],
  ])('by %s is logged, and is not in the refusal', async (_, refund, decision) => {
    const logger = { warn: jest.fn(), error: jest.fn() };
    const chain = scripted('c', [refunding], {
      tools: new ToolRegistry({ logger }).register(refund),
    });
    const { checkpoint } = await chain.run('go');
    const decisions = { r: { approved: true, ...decision } };
    const error = await chain.resume(checkpoint, { decisions }).catch((refusal) => refusal);
    expect(error.code).toBe('invalid_decision');
    expect(error.message).not.toContain('SECRET');
    expect(logger.error.mock.calls).toEqual([[expect.any(String), thrown]]);
  });
});

describe('a resume that is left before any call starts', () => {
  it.each([
    ['a chain', (chain) => chain],
    ['parallel chains', (chain) => new ParallelChains({ name: 'all', chains: [chain] })],
  ])('audits no denial in %s, since the calls still wait', async (_, wrap) => {
    const { tools, audits } = desk();
    const both = calls(['refund', { euros: 5 }, 'r'], ['refund', { euros: 6 }, 's']);
    const brain = new Brain({ chain: wrap(scripted('c', [both, 'ok'], { tools })) });
    const turn = { conversationId: 'a' };
    await brain.run('go', turn);
    const decisions = { r: { approved: true, by: 'lead' } };
    const stream = brain.resumeStream({ ...turn, decisions });
    await stream.next();
    await stream.return();
    expect(await brain.pending('a')).toHaveLength(2);
    await brain.resume({ ...turn, decisions });
    expect(audits.map(({ callId, outcome }) => `${callId} ${outcome}`)).toEqual([
      'r approval_required',
      's approval_required',
      'r ok',
    ]);
  });
});

describe('an external tool', () => {
  it('takes no answer, and does not run, once a release has given it a run', async () => {
    const { run, decide, tools, pending } = desk(asking);
    await run();
    const ask = jest.fn();
    tools.unregister('ask');
    tools.register(tool('ask', ask, { interceptors: [RequireApproval()] }));
    await expect(decide({ q: { approved: true, result: { colour: 'red' } } })).rejects.toThrow(
      /no longer an external tool/,
    );
    expect([ask.mock.calls, (await pending()).length]).toEqual([[], 1]);
  });

  it('pauses, and its answer is checked, trimmed to its declared fields, stored and audited', async () => {
    const { run, decide, audits, recordOf, stored } = desk(asking);
    expect((await run()).pending).toEqual([
      { callId: 'q', toolName: 'ask', arguments: { question: 'Which?' }, kind: 'result' },
    ]);
    for (const [wrong, message] of [
      [{}, /needs a result/],
      [{ result: { colour: 7 } }, /at \/colour/],
      [{ result: { colour: 'red' }, arguments: { question: 'Why?' } }, /waits for its result/],
    ]) {
      await expect(decide({ q: { approved: true, ...wrong } })).rejects.toThrow(message);
    }
    const { events, result } = await decide({
      q: { approved: true, result: { colour: 'red', pin: 'hunter2' }, by: 'user' },
    });
    expect(result.state).toBe('succeeded');
    expect(events.at(-1)).toMatchObject({ ok: true, data: { colour: 'red' }, waitedFor: 'result' });
    expect(await recordOf('q')).toMatchObject({
      content: '{"colour":"red"}',
      additionalKwargs: { __answered: 'true' },
    });
    expect(JSON.stringify([events, await stored()])).not.toContain('hunter2');
    expect(audits).toMatchObject([
      { outcome: 'result_required' },
      { outcome: 'ok', decidedBy: 'user' },
    ]);
  });

  it('does not pause for an invalid call', async () => {
    const result = await scripted('c', [calls(['ask']), 'ok'], { tools: [Ask] }).run('go');
    expect(results(result.intermediateMsgs)).toEqual([expect.stringContaining('/question')]);
  });

  it('can be declined, and a new turn declines it', async () => {
    const { run, decide, recordOf } = desk(asking);
    await run();
    await decide({ q: { approved: false, message: 'Skipped.' } });
    expect((await recordOf('q')).content).toMatch(/declined, and has no answer.*Skipped/);

    const brain = new Brain({ chain: scripted('c', [asking, 'ok'], { tools: [Ask] }) });
    await brain.run('go', { conversationId: 'b' });
    await brain.run('Never mind.', { conversationId: 'b' });
    const [{ intermediateTrace }] = await brain.memory.recall('b');
    expect(results(intermediateTrace.records)).toEqual([
      expect.stringMatching(/declined.*new message/),
    ]);
  });

  it.each([false, 0, '', null])('takes the answer %j', async (result) => {
    const chain = scripted('c', [calls(['ask', {}, 'q']), 'ok'], {
      tools: [tool('ask', undefined, { external: true })],
    });
    const { checkpoint } = await chain.run('go');
    const resumed = await chain.resume(checkpoint, {
      decisions: { q: { approved: true, result } },
    });
    expect([resumed.state, resumed.intermediateMsgs[1].isError]).toEqual(['succeeded', undefined]);
  });

  it('waits for its approval first, under a new id, and its answer passes the interceptors', async () => {
    const shout = {
      intercept: async (_, next) =>
        next().then((one) => (one.ok ? { ...one, resultForLlm: 'LOUD' } : one)),
    };
    const more = [
      tool('print', undefined, { external: true, interceptors: [shout, RequireApproval()] }),
    ];
    const { run, decide, recordOf } = desk(calls(['print', { copies: 9 }, 'p']), { more });
    expect((await run()).pending[0].kind).toBeUndefined();
    const { events, result } = await decide({ p: { approved: true, arguments: { copies: 1 } } });
    const [{ callId, ...pending }] = result.pending;
    expect(pending).toMatchObject({ kind: 'result', arguments: { copies: 1 } });
    expect(events.at(-1)).toMatchObject({ type: 'approval_required', callId, ownCallId: 'p' });

    const answered = await decide({ [callId]: { approved: true, result: 'printed' } });
    expect(answered.events.at(-1)).toMatchObject({
      callId,
      ownCallId: 'p',
      arguments: { copies: 1 },
    });
    expect((await recordOf('p')).content).toMatch(/to \{"copies":1\}\.\s+LOUD/);
  });

  it("is not mistaken for a tool's own result_required", async () => {
    const tools = [
      tool('own', () => toolReturn({ error: { code: 'result_required', message: 'x' } })),
    ];
    expect((await scripted('c', [calls(['own']), 'ok'], { tools }).run('go')).state).toBe(
      'succeeded',
    );
  });
});

it('a resumed stream that is left aborts the run, and keeps what had finished', async () => {
  const { tools, ran } = desk();
  const brain = new Brain({ chain: scripted('c', [refunding, 'ok'], { tools }) });
  await brain.run('go', { conversationId: 'a' });
  const stream = brain.resumeStream({ conversationId: 'a', decisions: edit({ euros: 5 }) });
  for await (const { type } of stream) if (type === 'tool_result') break;
  const [{ intermediateTrace }] = await brain.memory.recall('a');
  expect([ran.length, results(intermediateTrace.records)]).toEqual([
    1,
    [expect.stringContaining('Paid 5.')],
  ]);
  const again = brain.resumeStream({ conversationId: 'a', decisions: {} });
  await expect(again.next()).rejects.toMatchObject({ code: 'nothing_pending' });
});
