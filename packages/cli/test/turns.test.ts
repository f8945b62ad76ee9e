import { userMessage } from 'toolwright';
import { Brain, foldSteps, InMemoryMemory, ParallelChains, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { modelViewOf } from '../src/trace/model-view';
import { bigTurn, calls, chain, planner, writeConversations } from './support/conversations';
import { outline, turnsIn } from './support/turns';

const memory = new InMemoryMemory();
beforeAll(() => writeConversations(memory));

describe('a turn as a tree', () => {
  it('puts each sub-chain under the call that started it', async () => {
    const [first, second] = turnsIn(await memory.recall('plan'));
    expect(outline(first)).toEqual([
      'span planner interrupted',
      ' call reader succeeded',
      '  span reader succeeded',
      ...Array(3).fill('   call read succeeded'),
      ' call writer interrupted',
      '  span writer interrupted',
      '   call missing failed',
      '   call stop interrupted',
    ]);
    expect(second).toMatchObject({ state: 'succeeded', answer: 'All done.', nodes: [] });
  });

  it("puts a container's chains under the container's call", async () => {
    const both = new SeqChains({
      name: 'both',
      chains: [chain('inner', [calls('echo'), 'Done.'])],
    });
    const { input } = await planner([calls('both', { task: 'Go.' }), 'Done.'], [both]).run('Go.');
    expect(outline(turnsIn([input])[0])).toEqual([
      'span planner succeeded',
      ' call both succeeded',
      '  span inner succeeded',
      '   call echo succeeded',
    ]);
  });

  describe('of a planner that calls a parallel, and one of its children too', () => {
    async function run(memory?) {
      const left = chain('left', [calls('echo'), 'Left.', calls('read'), 'Again.']);
      const both = new ParallelChains({ name: 'both', chains: [left, chain('right', ['Right.'])] });
      const toolCalls = ['both', 'left'].map((name) => ({ name, arguments: { task: 'Go.' } }));
      const brain = new Brain({ chain: planner([{ toolCalls }, 'Done.'], [both, left]), memory });
      return (await brain.run('Go.', { conversationId: 'c' })).input;
    }

    it('has each under its own call, even a chain that called no tool', async () => {
      expect(outline(turnsIn([await run()])[0])).toEqual([
        'span planner succeeded',
        ' call both succeeded',
        '  span left succeeded',
        '   call echo succeeded',
        '  span right succeeded',
        ' call left succeeded',
        '  span left succeeded',
        '   call read succeeded',
      ]);
    });

    it('has each under its own call after a crash, from the steps alone', async () => {
      const store = new InMemoryMemory();
      const saveStep = jest.spyOn(store, 'saveStep');
      const input = await run(store);
      const steps = saveStep.mock.calls.map(([, , step]) => step);
      const last = steps.findIndex(({ toolCalls }) => toolCalls?.[0].name === 'read');
      const intermediateTrace = foldSteps(
        userMessage('').intermediateTrace,
        steps.slice(0, last + 1),
      );
      expect(outline(turnsIn([{ ...input, intermediateTrace }])[0])).toEqual([
        'span planner interrupted',
        ' call both succeeded',
        '  span left succeeded',
        '   call echo succeeded',
        '  span right succeeded',
        ' call left interrupted',
        '  span left interrupted',
        '   call read interrupted',
      ]);
    });

    it('links each call to the request that was answered with it', async () => {
      const [{ nodes, requests }] = turnsIn([await run()]);
      const asked = nodes.filter(({ kind }) => kind === 'call').map(({ request }) => request);
      expect(asked.map((at) => requests[at].chain)).toEqual(['planner', 'left', 'planner', 'left']);
      expect(asked).toEqual([0, 1, 0, 4]);
    });

    it('guesses no call where an earlier release stored none', async () => {
      const input = await run();
      delete input.intermediateTrace.outcome;
      for (const record of input.intermediateTrace.records)
        delete record.additionalKwargs.__trace_call;
      const spans = outline(turnsIn([input])[0]).filter((line) => line.includes('span left'));
      expect(spans).toEqual([' span left succeeded', ' span left succeeded']);
    });
  });

  it.each([
    [true, 'succeeded'],
    [false, 'denied'],
  ])('shows a pending call, and then the decision %s', async (approved, state) => {
    const brain = new Brain({ chain: chain('desk', [calls('refund'), 'Done.']) });
    const turn = async () => turnsIn(await brain.memory.recall('c'))[0];
    const { pending } = await brain.run('Refund.', { conversationId: 'c' });
    expect((await turn()).state).toBe('pending');
    expect(outline(await turn())).toEqual(['span desk paused', ' call refund pending']);

    await brain.resume({ conversationId: 'c', decisions: { [pending[0].callId]: { approved } } });
    expect(outline(await turn())).toEqual(['span desk succeeded', ` call refund ${state}`]);
  });

  it('shows the reason of a call that died with its process', () => {
    const input = userMessage('Go.');
    const toolCalls = [{ id: 'c', name: 'slow', arguments: '{"toolcall_reason":"Why not."}' }];
    const step = { id: 'a', role: 'assistant', content: '', createdAt: 1, toolCalls };
    input.intermediateTrace = foldSteps(input.intermediateTrace, [step]);
    expect(turnsIn([input])[0].nodes[1]).toMatchObject({
      state: 'interrupted',
      reason: 'Why not.',
    });
  });

  it('loses no call of a tree that is 10,000 spans deep', () => {
    const [{ nodes }] = turnsIn([bigTurn(100_000, (span) => (span > 0 ? span - 1 : undefined))]);
    expect(nodes.filter(({ kind }) => kind === 'call')).toHaveLength(50_000);
    expect(nodes.at(-1).depth).toBe(10_000);
  });
});

describe("the model's view", () => {
  it.each(['tail', 'span', 'all'])('in mode %s is what the next request holds', async (mode) => {
    const [message] = await memory.recall('plan');
    const stored = JSON.stringify(message);
    const reader = turnsIn([message])[0].nodes.find(
      ({ kind, name }) => kind === 'span' && name === 'reader',
    );
    const view = { mode, chars: 700, spanIds: [reader.spanId] };
    const { messages, costs } = modelViewOf(message, view, 100_000, 'in-place');
    expect(JSON.stringify(message)).toBe(stored);

    const model = scriptedModel(['Fine.']);
    message.intermediateTrace.view = view;
    await chain('next', model).run('Next.', { conversation: [message] });
    const sent = model.requests[0].messages.slice(0, -1);
    expect(sent.length).toBeGreaterThan(3);
    expect(messages.map(({ role, text, calls }) => [role, text, calls])).toEqual(
      sent.map(({ role, content, toolCalls = [] }) => [role, content, toolCalls]),
    );
    expect(costs[mode]).toBe(messages.slice(1).reduce((sum, { chars }) => sum + chars, 0));
    expect(new Set(Object.values(costs)).size).toBe(3);
  });
});

it('gives an earlier trace the room that an append-only request gives it', async () => {
  const [message] = await memory.recall('plan');
  message.intermediateTrace.view.mode = 'all';
  const model = scriptedModel(['Fine.']);
  const llm = { layout: 'append-only', maxTraceChars: 9000 };
  await chain('next', model, llm).run('Next.', { conversation: [message] });

  const texts = (layout) =>
    modelViewOf(message, message.intermediateTrace.view, 9000, layout).messages.map(
      ({ text }) => text,
    );
  expect(texts('append-only')).toEqual(
    model.requests[0].messages.slice(0, -1).map(({ content }) => content),
  );
  expect(texts('in-place')).not.toEqual(texts('append-only'));
});
