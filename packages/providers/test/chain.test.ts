import { Type } from '@sinclair/typebox';
import { defineTool, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCBrain, DeskLLM, InMemoryMemory } from 'toolwright/agent';
import {
  anthropic,
  chat,
  CHAT_ADAPTERS,
  completions,
  connect,
  responses,
} from './support/adapters';

const SEARCH = { name: 'search', args: { query: 'leave' } };

function searchChain(llm, registryOptions = {}) {
  const run = jest.fn(() => 'Twenty days.');
  const search = defineTool({
    name: 'search',
    description: 'Search.',
    params: Type.Object({ query: Type.String(), limit: Type.Optional(Type.Integer()) }),
    promptPosition: ['system_msg_prompt', null],
    formatToPrompt: () => `Searches so far: ${run.mock.calls.length}`,
    run,
  });
  const tools = new ToolRegistry(registryOptions).register(search);
  return { run, chain: new Chain({ name: 'help', description: 'Helps.', llm, tools }) };
}

async function streamed(chain, input) {
  const stream = chain.stream(input);
  for await (const event of stream) {
    if (event.type === 'done') return stream.result;
  }
}

describe.each(CHAT_ADAPTERS)('a chain on $name', (adapter) => {
  const start = async (steps, llmOptions = {}) => {
    const server = await connect(adapter, steps);
    return { ...server, ...searchChain(new ChatLLM({ model: server.model, ...llmOptions })) };
  };

  it.each(['in-place', 'append-only'])(
    'runs two turns with a changing prompt, %s',
    async (layout) => {
      const step = { calls: [SEARCH, SEARCH], thinks: true };
      const { chain, run, refusals } = await start(
        [step, step, { text: 'Twenty.', thinks: true }, step],
        { layout },
      );
      const brain = new Brain({ chain });
      expect(await brain.run('Leave?', { conversationId: 'c' })).toMatchObject({
        output: 'Twenty.',
        usage: { inputTokens: 300, outputTokens: 21, cachedInputTokens: 180 },
      });
      expect(await brain.run('Sure?', { conversationId: 'c' })).toMatchObject({ output: 'Done.' });
      expect(run).toHaveBeenCalledTimes(6);
      expect(refusals).toEqual([]);
    },
  );

  it("takes over another provider's conversation", async () => {
    const memory = new InMemoryMemory();
    const other = await connect(adapter === anthropic ? responses : anthropic, [
      { calls: [SEARCH], thinks: true },
      { text: 'Twenty.', thinks: true },
    ]);
    const first = searchChain(new ChatLLM({ model: other.model })).chain;
    await new Brain({ chain: first, memory }).run('Leave?', { conversationId: 'c' });

    const { chain, sent } = await start([]);
    const result = await new Brain({ chain, memory }).run('Sure?', { conversationId: 'c' });
    expect(result.state).toBe('succeeded');
    expect(sent()).toContain('Twenty days.');
    expect(sent()).not.toContain('OPAQUE');
  });

  it("shows a sub-chain its sibling's records", async () => {
    const delegate = { calls: [{ name: 'help', args: { task: 'Look.' } }], thinks: true };
    const { model, chain, requests, refusals } = await start([
      delegate,
      { calls: [SEARCH], thinks: true },
      { text: 'Seen.' },
      delegate,
    ]);
    const brain = new DCBrain({ llm: new ChatLLM({ model }), chains: [chain] });
    expect(await brain.run('Leave?', { conversationId: 'c' })).toMatchObject({
      state: 'succeeded',
    });
    expect(JSON.stringify(requests[4])).toContain('Twenty days.');
    expect(refusals).toEqual([]);
  });

  it('never runs a cut-off call that looks valid', async () => {
    const cutOff = { calls: [SEARCH], finish: 'length', thinks: true };
    const { chain, run, script, requests, refusals } = await start([cutOff]);
    await chain.run('Leave?');
    script.unshift(cutOff);
    await streamed(chain, 'Leave?');
    expect(requests.length).toBeGreaterThanOrEqual(2);
    expect(run).not.toHaveBeenCalled();
    expect(refusals).toEqual([]);
  });

  it.each([
    [{ status: 429 }, { status: 429 }],
    [{ calls: [SEARCH], fault: 'no finish' }, { code: 'incomplete_reply' }],
    [
      { calls: [SEARCH], fault: 'dies' },
      { message: expect.stringMatching(/terminated|Connection/) },
    ],
  ])('fails with the cause, and keeps the trace, after %j', async (step, error) => {
    const { chain, run } = await start([{ calls: [SEARCH] }, step]);
    const result = await streamed(chain, 'Leave?');
    expect(result).toMatchObject({ state: 'failed', error });
    expect(result.input.intermediateTrace.records.map(({ content }) => content)).toEqual([
      '',
      'Twenty days.',
    ]);
    expect(run).toHaveBeenCalledTimes(1);
  });
});

describe.each([chat, responses])('strict mode on $name', (adapter) => {
  it.each([true, false])(
    'makes an optional field nullable on the wire and absent in run (repair: %s)',
    async (repair) => {
      const args = { query: 'leave', limit: null, toolcall_reason: null };
      const { model, sent } = await connect(adapter, [{ calls: [{ name: 'search', args }] }], {
        strict: true,
      });
      const { chain, run } = searchChain(new ChatLLM({ model }), { repair, thinkAugment: true });
      await chain.run('Leave?');
      expect(sent()).toContain('"limit":{"type":["integer","null"]}');
      expect(run.mock.calls).toEqual([[{ query: 'leave' }]]);
    },
  );

  it('still refuses a number that cannot be held exactly', async () => {
    const args = '{"query":"leave","limit":12345678901234567891,"toolcall_reason":null}';
    const { model } = await connect(adapter, [{ calls: [{ name: 'search', args }] }], {
      strict: true,
    });
    const { chain, run } = searchChain(new ChatLLM({ model }));
    const { intermediateMsgs } = await chain.run('Leave?');
    expect(intermediateMsgs[1]).toMatchObject({ isError: true });
    expect(run).not.toHaveBeenCalled();
  });
});

it('keeps every thinking block of a run on Anthropic, though a tool prompt changes', async () => {
  const step = { calls: [SEARCH], thinks: true };
  const { model, sent } = await connect(anthropic, [step, step, step]);
  await searchChain(new ChatLLM({ model })).chain.run('Leave?');
  expect(sent().match(/"type":"thinking"/g)).toHaveLength(3);
  expect(sent()).toContain('Searches so far: 3');
});

it('runs a desk on openaiCompletions', async () => {
  const text = '<desk:call name="search">{"query":"leave"}</desk:call>';
  const { model, requests } = await connect(completions, [{ text }, { text: 'Twenty.' }]);
  const { chain, run } = searchChain(new DeskLLM({ model }));
  expect(await chain.run('Leave?')).toMatchObject({ output: 'Twenty.' });
  expect(run.mock.calls).toEqual([[{ query: 'leave' }]]);
  expect(requests[1]).toMatchObject({
    prompt: expect.stringContaining('Twenty days.'),
    stop: expect.arrayContaining([expect.stringContaining('<desk:')]),
    max_tokens: 1024,
  });
});

it('explains that openaiCompletions cannot serve ChatLLM with tools', async () => {
  const { model } = await connect(completions);
  const { error } = await searchChain(new ChatLLM({ model })).chain.run('Leave?');
  expect(error.message).toContain('Use it with DeskLLM');
});
