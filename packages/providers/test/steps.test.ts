import { Type } from '@sinclair/typebox';
import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { anthropic, connect, gemini } from './support/adapters';
import { stored, tool, TOOLS, user } from './support/messages';

const HELLO = [user('Hello')];
const tools = [...TOOLS, tool('hr.pay')];
const BUDGET = { settings: { thinking: { type: 'enabled', budget_tokens: 1024 } } };
const JSON_ONLY = { settings: { responseMimeType: 'application/json' } };
const names = (body) => body.tools.map(({ name }) => name);

describe.each([
  ['Claude', anthropic, { model: 'claude-sonnet-4-5' }],
  ['Claude with a thinking budget', anthropic, { model: 'claude-sonnet-4-5', ...BUDGET }],
  ['Claude 5.5', anthropic, { model: 'claude-sonnet-5-5' }],
  ['Gemini', gemini, { settings: { thinkingConfig: { includeThoughts: true } } }],
  ['Gemini with search', gemini, { settings: { tools: [{ googleSearch: {} }] } }],
])('a chain on %s', (_, adapter, options) => {
  async function start(steps, chainOptions) {
    const server = await connect(
      adapter,
      steps.map((step) => ({ ...step, thinks: true })),
      options,
    );
    const [look, pay] = [jest.fn(() => 'Twenty.'), jest.fn(() => 'Paid.')];
    const registry = new ToolRegistry().register(
      Object.entries({ look, pay }).map(([name, run]) =>
        defineTool({ name, description: 'Does it.', run }),
      ),
    );
    const llm = new ChatLLM({ model: server.model });
    return {
      ...server,
      look,
      pay,
      chain: new Chain({ name: 'help', llm, tools: registry, ...chainOptions }),
    };
  }
  const calling = (name, args = {}) => ({ calls: [{ name, args }] });

  it('runs a forced tool once, no tool that a step forbids, and goes on to answer', async () => {
    const choices = [{ name: 'look' }, 'auto', 'required', 'none'];
    const { chain, look, pay, refusals } = await start(
      [calling('look'), calling('pay'), calling('pay'), calling('pay')],
      {
        prepareStep: ({ number }) => ({ toolChoice: choices[number - 1] }),
      },
    );
    expect(await chain.run('Leave?')).toMatchObject({ output: 'Done.' });
    expect([look.mock.calls.length, pay.mock.calls.length, refusals]).toEqual([1, 2, []]);
  });

  it('gives a typed answer, after prose and a wrong one', async () => {
    const { chain, refusals } = await start(
      [
        { text: 'Twenty.' },
        calling('final_answer', { days: 'many' }),
        calling('final_answer', { days: 20 }),
      ],
      { output: Type.Object({ days: Type.Integer() }) },
    );
    expect(await chain.run('Leave?')).toMatchObject({ state: 'succeeded', value: { days: 20 } });
    expect(refusals).toEqual([]);
  });
});

describe('a choice of tool on Anthropic', () => {
  const single = { disable_parallel_tool_use: true };
  it.each([
    [undefined, { type: 'tool', name: 'search', ...single }],
    ['auto', { type: 'auto', ...single }],
    ['required', { type: 'any', ...single }],
    ['none', { type: 'none' }],
    [{ name: 'hr.pay' }, { type: 'tool', name: expect.stringMatching(/^hr_pay/), ...single }],
  ])("sends %j over the user's own", async (toolChoice, wire) => {
    const settings = {
      tool_choice: { type: 'tool', name: 'search', ...single },
      thinking: { type: 'adaptive' },
    };
    const { ask, requests } = await connect(anthropic, [], { settings });
    await ask(HELLO, { tools, toolChoice });
    expect(requests[0].tool_choice).toEqual(wire);
    expect(requests[0].tools).toHaveLength(2);
  });

  it.each([
    ['claude-3-7-sonnet-20250219', 'tool'],
    ['claude-sonnet-4-20250514', 'tool'],
    ['claude-opus-5', 'tool'],
    ['us.anthropic.claude-fable-5-1-v1:0', 'auto'],
    ['anthropic/claude-opus-5.5', 'auto'],
    ['claude-sonnet-6', 'auto'],
  ])('is for %s of the type %s', async (model, type) => {
    const { ask, requests } = await connect(anthropic, [], { model });
    await ask(HELLO, { tools, toolChoice: { name: 'search' } });
    expect(requests.map(({ tool_choice }) => tool_choice.type)).toEqual([type]);
  });

  it('narrows the tools and asks in words, and keeps the thinking of an earlier model', async () => {
    const step = { calls: [{ name: 'search' }], thinks: true };
    const { ask, requests, sent } = await connect(anthropic, [step], {
      model: 'claude-haiku-4-5',
      ...BUDGET,
    });
    const reply = await ask(HELLO, { tools, toolChoice: { name: 'search' } });
    expect(names(requests[0])).toEqual(['search']);
    expect(sent()).toContain('Call search in this reply.');
    await ask([...HELLO, ...stored(reply)], { tools });
    expect(sent()).toContain('OPAQUE');
  });

  it('keeps the thinking that followed its note', async () => {
    const step = { calls: [{ name: 'search' }], thinks: true };
    const { ask, sent } = await connect(anthropic, [step], { model: 'claude-opus-5-5' });
    await ask([...HELLO, ...stored(await ask(HELLO, { tools, toolChoice: 'required' }))], {
      tools,
    });
    expect(sent()).toContain('OPAQUE');
  });

  it("learns from one refusal where the model's name does not tell", async () => {
    const { ask, requests } = await connect(anthropic, [], { model: 'latest' });
    await ask(HELLO, { tools, toolChoice: { name: 'search' } });
    await ask(HELLO, { tools, toolChoice: { name: 'search' } });
    expect(requests.map((body) => names(body).length)).toEqual([2, 1, 1]);
  });
});

describe('a choice of tool on Gemini', () => {
  const own = { mode: 'ANY', allowedFunctionNames: ['search'] };
  it.each([
    [undefined, own],
    ['auto', undefined],
    ['required', { mode: 'ANY' }],
    ['none', { mode: 'NONE' }],
    [{ name: 'hr.pay' }, { mode: 'ANY', allowedFunctionNames: ['hr.pay'] }],
  ])("sends %j over the user's own", async (toolChoice, wire) => {
    const { ask, requests } = await connect(gemini, [], {
      settings: { toolConfig: { functionCallingConfig: own } },
    });
    await ask(HELLO, { tools, toolChoice });
    expect(requests[0].toolConfig?.functionCallingConfig).toEqual(wire);
  });

  it('narrows the tools and asks in words when it is refused', async () => {
    const { ask, requests, sent } = await connect(gemini, [], JSON_ONLY);
    await ask(HELLO, { tools, toolChoice: { name: 'search' } });
    expect(requests.map((body) => body.tools[0].functionDeclarations.length)).toEqual([2, 1]);
    expect(sent()).toContain('Call search in this reply.');
  });
});
