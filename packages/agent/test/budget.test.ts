import { Neural, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, DCChains, InMemoryMemory, ParallelChains, SeqChains } from 'toolwright/agent';
import { Container } from 'toolwright/kit';
import { approving, calls, collect, results, scripted, tool } from './helpers';

const SPENT = { state: 'failed', error: { code: 'budget_exceeded' } };
const using = (reply, tokens) => ({
  ...reply,
  usage: { inputTokens: tokens - 1, outputTokens: 1 },
});
const forever = (reply) => Array(20).fill(reply);

let ran, tools;
beforeEach(() => {
  ran = [];
  const counted = (name, interceptors) =>
    tool(name, () => (ran.push(name), 'done'), { interceptors });
  tools = new ToolRegistry().register([counted('look', []), counted('pay', [RequireApproval()])]);
});

it('stops in the middle of a batch, audits the rest, and keeps the trace', async () => {
  const outcomes = [];
  tools.events.on('audit', ({ outcome }) => outcomes.push(outcome));
  const chain = scripted('c', forever(calls(['look'], ['look'])), {
    tools,
    budget: { toolCalls: 3 },
  });
  const stream = chain.stream('go');
  expect((await collect(stream)).at(-1)).toMatchObject({ errorCode: 'budget_exceeded' });
  expect(stream.result).toMatchObject(SPENT);
  expect(stream.result.error.message).toBe('c has spent its budget of 3 tool calls.');
  expect(outcomes.sort()).toEqual(['budget_exceeded', 'ok', 'ok', 'ok']);
  expect(results(stream.result.input.intermediateTrace.records)).toHaveLength(4);
  expect(chain.requests).toHaveLength(2);
});

it('lets a run answer with its last call or token, and starts each run afresh', async () => {
  const replies = [using(calls(['look']), 10), using(calls(['final_answer']), 500)];
  const options = { tools, budget: { toolCalls: 1, tokens: 100 }, output: { type: 'object' } };
  const chain = scripted('c', [...replies, ...replies], options);
  for (const input of ['one', 'two']) expect((await chain.run(input)).state).toBe('succeeded');
});

it('starts no call once the tokens are spent', async () => {
  const chain = scripted('c', forever(using(calls(['look']), 40)), {
    tools,
    budget: { tokens: 100 },
  });
  expect(await chain.run('go')).toMatchObject({ ...SPENT, usage: { inputTokens: 117 } });
  expect(ran).toHaveLength(2);
});

it.each([
  [{ toolCalls: 3 }, ['pay', 'pay', 'pay']],
  [{ tokens: 100 }, ['pay', 'pay']],
])('%j is not reset by resumes in new processes', async (budget, expected) => {
  const memory = new InMemoryMemory();
  const start = () => {
    const clerk = scripted('clerk', [using(calls(['pay']), 40)], { tools });
    return new Brain({ memory, chain: new SeqChains({ name: 'all', chains: [clerk], budget }) });
  };
  let result = await start().run('go', { conversationId: 'a' });
  for (let pauses = 0; result.state === 'paused' && pauses < 9; pauses++) {
    result = await start().resume({ conversationId: 'a', ...approving(result) });
  }
  expect([result, ran]).toMatchObject([SPENT, expected]);
});

it('is shared by parallel children under a planner, which cannot talk it away', async () => {
  const chains = ['a', 'b'].map((name) => scripted(name, forever(calls(['look'])), { tools }));
  const team = new ParallelChains({ name: 'team', chains });
  const replies = [calls(['team', { task: 'go' }], ['team', { task: 'again' }]), 'All is well.'];
  const planner = scripted('p', replies, {
    Kind: DCChains,
    chains: [team],
    budget: { toolCalls: 5 },
  });
  expect(await planner.run('go')).toMatchObject(SPENT);
  expect([ran.length, planner.requests.length]).toEqual([4, 1]);
});

it("a sub-chain's own budget fails only that sub-chain", async () => {
  const chains = [scripted('a', forever(calls(['look'])), { tools, budget: { toolCalls: 1 } })];
  const replies = [calls(['a', { task: 'go' }]), calls(['look']), 'ok'];
  const result = await scripted('p', replies, {
    tools,
    Kind: DCChains,
    chains,
    budget: { toolCalls: 3 },
  }).run('go');
  expect(results(result.intermediateMsgs)).toEqual([
    expect.stringContaining('a has spent'),
    'done',
  ]);
  expect(result.state).toBe('succeeded');
});

it('counts each task for a sub-chain, though that chain calls nothing', async () => {
  const clerk = scripted('clerk', forever('Done.'));
  const task = ['clerk', { task: 'go' }];
  const planner = scripted('p', forever(calls(task, task)), {
    Kind: DCChains,
    chains: [clerk],
    budget: { toolCalls: 3 },
  });
  expect(await planner.run('go')).toMatchObject(SPENT);
  expect([clerk.requests.length, planner.requests.length]).toEqual([3, 2]);
});

it('counts once a task that paused, and one that waited behind it', async () => {
  const chains = [scripted('a', [calls(['pay']), 'Paid.'], { tools }), scripted('b', ['Sent.'])];
  const replies = [calls(['a', { task: 'go' }], ['b', { task: 'go' }]), calls(['look'], ['look'])];
  const options = { tools, Kind: DCChains, chains, budget: { toolCalls: 4 } };
  const planner = scripted('p', replies, options);
  const paused = await planner.run('go');
  const result = await planner.resume(paused.checkpoint, approving(paused));
  expect([result, ran]).toMatchObject([SPENT, ['pay', 'look']]);
});

it.each([
  ['an unknown tool', calls(['gone']), 'budget of 2', 3],
  ['broken arguments', calls(['look', '{']), 'budget of 2', 3],
  ['a wrong answer', calls(['final_answer', { n: 'x' }]), 'maxThinkTimes', 5],
  ['a cut-off call', { ...calls(['look']), finish: 'length' }, 'maxThinkTimes', 5],
])('a model that repeats %s is stopped', async (_, reply, words, thinks) => {
  const output = { type: 'object', properties: { n: { type: 'integer' } } };
  const options = { tools, output, maxThinkTimes: 5, budget: { toolCalls: 2 } };
  const chain = scripted('c', forever(reply), options);
  expect((await chain.run('go')).error.message).toContain(words);
  expect(chain.requests).toHaveLength(thinks);
});

it("does not count a tool's calls through its neural, whose depth has its own limit", async () => {
  const again = tool('again', (_, { neural }) => (ran.push('again'), neural.call('again', {})));
  const registry = new ToolRegistry({ neural: new Neural() }).register(again);
  const options = { tools: registry, budget: { toolCalls: 1 } };
  const result = await scripted('c', [calls(['again']), 'ok'], options).run('go');
  expect([result.state, ran.length > 1]).toEqual(['succeeded', true]);
  expect(results(result.intermediateMsgs)).toEqual([expect.stringContaining('depth limit')]);
});

it('ends a container that would try again for ever', async () => {
  class Stubborn extends Container {
    nextMove = () => ({ chain: this.chains[0] });
  }
  const chains = [scripted('a', forever(using({ text: 'No.' }, 40)))];
  expect(
    await new Stubborn({ name: 's', chains, budget: { tokens: 100 } }).run('go'),
  ).toMatchObject(SPENT);
});

it('runs a held call that it had counted, and remembers a refusal over the pause', async () => {
  const chains = [
    scripted('a', [calls(['pay']), 'ok'], { tools }),
    scripted('b', forever(calls(['look'])), { tools }),
  ];
  const both = new ParallelChains({ name: 'both', chains, budget: { toolCalls: 2 } });
  const paused = await both.run('go');
  const result = await both.resume(paused.checkpoint, approving(paused));
  expect([result, ran]).toMatchObject([{ ...SPENT, results: [SPENT, SPENT] }, ['look', 'pay']]);
});

it.each([
  { inputTokens: NaN, outputTokens: 0 },
  { inputTokens: '7', outputTokens: null },
  { inputTokens: -1000, outputTokens: 0, cachedInputTokens: NaN },
  { prompt_tokens: 7 },
])('warns of the usage %o, and goes on counting after it', async (usage) => {
  const logger = { warn: jest.fn(), error: jest.fn() };
  const replies = [{ ...calls(['x']), usage }, ...forever(using(calls(['x']), 40))];
  const chain = scripted('c', replies, {
    tools: new ToolRegistry({ logger }),
    budget: { tokens: 100 },
  });
  const result = await chain.run('go');
  expect(result).toMatchObject(SPENT);
  expect(result.usage).toEqual({ inputTokens: 117, outputTokens: 3 });
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('token budget of c')]]);
});

it('warns once if the model reports no usage', async () => {
  const logger = { warn: jest.fn(), error: jest.fn() };
  const options = { tools: new ToolRegistry({ logger }), budget: { tokens: 9 } };
  await scripted('c', [calls(['x']), 'ok'], options).run('go');
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('token budget of c')]]);
});

it.each([[100], [{ token: 5 }], [{ tokens: -1 }], [{ toolCalls: NaN }], [{ tokens: '5' }]])(
  'refuses the budget %j',
  (budget) => expect(() => scripted('desk', [], { budget })).toThrow(/^desk: budget/),
);
