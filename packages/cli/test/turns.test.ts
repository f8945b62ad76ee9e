import { userMessage } from 'toolwright';
import { Brain, ChatLLM, DCChains, foldSteps, InMemoryMemory, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { modelViewOf } from '../src/trace/model-view';
import { turnsOf } from '../src/trace/turns';
import { bigTurn, calls, chain, writeConversations } from './support/conversations';

const memory = new InMemoryMemory();
beforeAll(() => writeConversations(memory));

const outline = ({ nodes }) =>
  nodes.map(({ depth, kind, name, state }) => `${' '.repeat(depth)}${kind} ${name} ${state}`);
const planner = (replies, chains) =>
  new DCChains({ name: 'planner', llm: new ChatLLM({ model: scriptedModel(replies) }), chains });

describe('a turn as a tree', () => {
  it('puts each sub-chain under the call that started it', async () => {
    const [first, second] = turnsOf(await memory.recall('plan'));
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

  it("keeps a container's chains under the planner", async () => {
    const both = new SeqChains({
      name: 'both',
      chains: [chain('inner', [calls('echo'), 'Done.'])],
    });
    const { input } = await planner([calls('both', { task: 'Go.' }), 'Done.'], [both]).run('Go.');
    expect(outline(turnsOf([input])[0])).toEqual([
      'span planner succeeded',
      ' call both succeeded',
      ' span inner succeeded',
      '  call echo succeeded',
    ]);
  });

  it.each([
    [true, 'succeeded'],
    [false, 'denied'],
  ])('shows a pending call, and then the decision %s', async (approved, state) => {
    const brain = new Brain({ chain: chain('desk', [calls('refund'), 'Done.']) });
    const turn = async () => turnsOf(await brain.memory.recall('c'))[0];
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
    expect(turnsOf([input])[0].nodes[1]).toMatchObject({
      state: 'interrupted',
      reason: 'Why not.',
    });
  });

  it('loses no call of a tree that is 10,000 spans deep', () => {
    const [{ nodes }] = turnsOf([bigTurn(100_000, (span) => (span > 0 ? span - 1 : undefined))]);
    expect(nodes.filter(({ kind }) => kind === 'call')).toHaveLength(50_000);
    expect(nodes.at(-1).depth).toBe(10_000);
  });
});

describe("the model's view", () => {
  it.each(['tail', 'span', 'all'])('in mode %s is what the next request holds', async (mode) => {
    const [message] = await memory.recall('plan');
    const stored = JSON.stringify(message);
    const reader = turnsOf([message])[0].nodes.find(
      ({ kind, name }) => kind === 'span' && name === 'reader',
    );
    const view = { mode, chars: 700, spanIds: [reader.spanId] };
    const { messages, costs } = modelViewOf(message, view, 100_000);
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
