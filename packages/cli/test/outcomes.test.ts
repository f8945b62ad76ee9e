import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, InMemoryMemory, ParallelChains, SeqChains } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { openStore } from '../src/trace/store';
import { turnsOf } from '../src/trace/turns';
import { calls, chain, planner } from './support/conversations';
import { gate, outline, turnsIn } from './support/turns';

const conversationId = 'c';

async function turnsAfter(
  runnable,
  inputs = ['Go.'],
  { memory = new InMemoryMemory(), signal } = {},
) {
  const brain = new Brain({ chain: runnable, memory });
  for (const input of inputs) await brain.run(input, { conversationId, signal });
  return turnsIn(await memory.recall(conversationId));
}

describe('how a turn ended', () => {
  const failing = () => chain('bad', [new Error('No quota.')]);
  const good = () => chain('good', ['Fine.']);

  it.each([
    ['a chain', failing],
    ['a sequence', () => new SeqChains({ name: 'all', chains: [good(), failing()] })],
    ['a parallel', () => new ParallelChains({ name: 'all', chains: [failing(), good()] })],
  ])('names the chain that failed in %s, though no tool was called', async (_, make) => {
    const [turn] = await turnsAfter(make());
    expect(turn).toMatchObject({ state: 'failed', chain: 'bad', cause: 'No quota.' });
    expect(turn.requests.find(({ chain }) => chain === 'bad').hasNoReply).toBe(true);
  });

  it("gives a refusal's words, and what it cost", async () => {
    const usage = { inputTokens: 9, outputTokens: 3 };
    const [turn] = await turnsAfter(
      chain('shy', [{ text: 'Not that.', finish: 'refused', usage }]),
    );
    expect(turn).toMatchObject({ state: 'failed', chain: 'shy', usage });
    expect(turn.cause).toMatch(/refused.*Not that\./);
  });

  it('says that a chain thought too often', async () => {
    const [turn] = await turnsAfter(chain('busy', [calls('echo')], {}, { maxThinkTimes: 1 }));
    expect(turn.cause).toMatch(/^busy gave no answer in 1 model call/);
  });

  it('is a success when a planner gets over a failed sub-chain', async () => {
    const [turn] = await turnsAfter(planner([calls('bad', { task: 'Go.' }), 'Done.'], [failing()]));
    expect(turn).toMatchObject({ state: 'succeeded', chain: 'planner' });
    expect(turn.cause).toBeUndefined();
    expect(outline(turn).slice(1)).toEqual([' call bad failed', '  span bad failed']);
  });

  it("gives an abort's reason", async () => {
    const controller = new AbortController();
    const leave = () => (controller.abort(new Error('The tab closed.')), 'Too late.');
    const [turn] = await turnsAfter(chain('desk', [leave]), ['Go.'], controller);
    expect(turn).toMatchObject({ state: 'interrupted', chain: 'desk', cause: 'The tab closed.' });
  });

  it('tells a call that waits for a result from one that waits for approval', async () => {
    const [turn] = await turnsAfter(chain('desk', [calls('locate')]));
    expect([turn.state, turn.nodes[1].isExternal]).toEqual(['awaited', true]);
  });

  it('names a spent budget, and stopWhen', async () => {
    const ended = async (options) =>
      (await turnsAfter(chain('desk', [calls('echo'), calls('echo')], {}, options)))[0];
    expect(await ended({ budget: { toolCalls: 1 } })).toMatchObject({
      state: 'failed',
      code: 'budget_exceeded',
    });
    expect(await ended({ stopWhen: () => true })).toMatchObject({
      state: 'succeeded',
      cause: 'stopWhen ended the run.',
    });
  });

  it('does not call a pause open once a new message has ended it', async () => {
    const [turn] = await turnsAfter(chain('desk', [calls('refund'), 'Fine.']), ['Go.', 'No.']);
    expect(turn).toMatchObject({ state: 'denied', cause: expect.stringContaining('new message') });
  });

  it('does not call a turn a success if its answer was lost', async () => {
    const memory = new InMemoryMemory();
    const commit = memory.commitMessage.bind(memory);
    memory.commitMessage = (id, message) =>
      message.role === 'user' ? commit(id, message) : Promise.reject(new Error('Disk full.'));
    const [turn] = await turnsAfter(good(), ['Go.'], { memory });
    expect(turn).toMatchObject({
      state: 'failed',
      cause: expect.stringContaining('not be stored'),
    });
  });
});

it.each([
  ['Finished', 'succeeded'],
  ['paused/語', 'pending'],
  ['crashed', 'interrupted'],
])('opens the %s conversation of the first release, with what it has', async (id, state) => {
  const store = openStore(join(__dirname, '../../stores/test/fixtures/v1'), {});
  const turn = turnsOf(await store.read(id)).at(-1);
  expect(turn).toMatchObject({ state, usage: undefined, requests: [] });
  expect(turn.cause?.startsWith('An earlier release')).toBe(id === 'crashed' || undefined);
});

it('shows a run as it stands, while it is new and while it is resumed', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-live-'));
  const [looking, paying, thinking] = [gate(), gate(), gate()];
  const tools = new ToolRegistry().register([
    defineTool({ name: 'look', description: 'Looks.', run: looking.wait }),
    defineTool({
      name: 'pay',
      description: 'Pays.',
      run: paying.wait,
      interceptors: [RequireApproval()],
    }),
  ]);
  const desk = chain('desk', [calls('look'), calls('pay'), thinking.wait], {}, { tools });
  const brain = new Brain({ chain: desk, memory: new FileMemory({ directory, fsync: false }) });
  const store = openStore(directory, {});
  async function seenAt({ reached, open }) {
    await reached;
    const [[turn], [{ pending, state }]] = [turnsOf(await store.read('c')), await store.list()];
    open('Done.');
    return [state, pending, turn.requests.length, outline(turn).at(-1)];
  }

  try {
    const running = brain.run('Go.', { conversationId });
    expect(await seenAt(looking)).toEqual(['running', 0, 1, ' call look running']);
    const decisions = { [(await running).pending[0].callId]: { approved: true } };
    const resuming = brain.resume({ conversationId, decisions });
    expect(await seenAt(paying)).toEqual(['running', 0, 2, ' call pay running']);
    expect(await seenAt(thinking)).toEqual(['running', 0, 2, ' call pay succeeded']);
    await resuming;
    expect(await store.list()).toMatchObject([{ state: 'succeeded' }]);
  } finally {
    rmSync(directory, { recursive: true });
  }
});
