import { jest } from '@jest/globals';
import { CallbackManagerForToolRun } from '@langchain/core/callbacks/manager';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { convertToOpenAITool } from '@langchain/core/utils/function_calling';
import { Command, interrupt, MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { defineTool, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { toLangChain } from 'toolwright/langchain';
import { IS_VERSION_1, scriptedChat } from './support';

const createAgent = IS_VERSION_1
  ? (await import('langchain')).createAgent
  : ({ model, ...rest }) => createReactAgent({ llm: model, ...rest });

const params = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const tool = (name, run, more) =>
  defineTool({ name, description: `The ${name} tool.`, params, mergeContext: true, run, ...more });
const input = { messages: [{ role: 'user', content: 'Go.' }] };

function agentOf(tools, argsOfCalls, options) {
  const calls = argsOfCalls.map((args, index) => ({ name: tools[0].name, args, id: `c${index}` }));
  const { model, requests } = scriptedChat({ BaseChatModel, AIMessage }, calls);
  const told = () => requests.at(-1).filter((message) => message.getType() === 'tool');
  return { agent: createAgent({ model, tools, ...options }), told };
}

it('runs calls through the registry, with repair, interceptors, deps and the reason', async () => {
  const run = jest.fn(({ n }) => ({ double: n * 2 }));
  const intercept = jest.fn((_, next) => next());
  const registry = new ToolRegistry({ thinkAugment: true, interceptors: [{ intercept }] });
  registry.register([tool('math.double', run), tool('off', run)]).disable('off');
  const tools = toLangChain(registry, { deps: { user: 'ada' } });
  const { agent, told } = agentOf(tools, [{ n: '2', toolcall_reason: 'asked' }, { n: 'two' }]);

  const { messages } = await agent.invoke(input);

  const { strict: _, ...shown } = registry.getSchemas()[0].function;
  expect(tools.map((one) => convertToOpenAITool(one).function)).toEqual([shown]);
  expect(told()).toMatchObject([
    { tool_call_id: 'c0', status: 'success', content: '{"double":4}' },
    { tool_call_id: 'c1', status: 'error', content: expect.stringContaining('- /n: expected') },
  ]);
  expect(intercept).toHaveBeenCalledTimes(1);
  const [args, context] = run.mock.calls[0];
  expect(args).toEqual({ n: 2 });
  expect(context).toMatchObject({
    deps: { user: 'ada' },
    reason: 'asked',
    currentToolCallId: 'c0',
  });
  expect(messages.at(-1).content).toBe('Done.');
});

// A run has a `context` from version 1 on.
const PLACES = IS_VERSION_1 ? ['context', 'configurable'] : ['configurable'];

it.each(PLACES)('gives each of two runs at once its own deps, from its %s', async (place) => {
  let arrive;
  const both = new Promise(
    (resolve) => (arrive = jest.fn().mockReturnValueOnce().mockImplementation(resolve)),
  );
  const whoami = tool('whoami', async (_, { deps }) => (arrive(), await both, deps));
  const tools = toLangChain(new ToolRegistry().register(whoami), {
    depsFrom: async (config) => config[place].user,
  });
  const runFor = async (user) =>
    (await agentOf(tools, [{ n: 1 }]).agent.invoke(input, { [place]: { user } })).messages[2]
      .content;
  expect(await Promise.all(['ada', 'bo'].map(runFor))).toEqual(['ada', 'bo']);
});

it("reports progress and images, and keeps LangChain's callbacks", async () => {
  const images = [{ type: 'image', mediaType: 'image/png', data: 'AAAA' }];
  const chart = tool('chart', function* () {
    yield 'drawing';
    return toolReturn({ resultForLlm: 'A chart.', images });
  });
  const { agent, told } = agentOf(toLangChain(new ToolRegistry().register(chart)), [{ n: 1 }]);
  const events = [];
  const handler = {
    awaitHandlers: true,
    handleToolStart: () => events.push('start'),
    handleToolEvent: (chunk) => events.push(chunk),
    handleToolEnd: () => events.push('end'),
  };
  await agent.invoke(input, { callbacks: [handler] });
  const hasProgress = 'handleToolEvent' in CallbackManagerForToolRun.prototype;
  expect(events).toEqual(hasProgress ? ['start', 'drawing', 'end'] : ['start', 'end']);
  expect(told()[0].content).toEqual([
    { type: 'text', text: 'A chart.' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ]);
});

it('passes an abort on to the tool', async () => {
  const controller = new AbortController();
  const run = jest.fn(() => new Promise(() => controller.abort()));
  const { agent } = agentOf(toLangChain(new ToolRegistry().register(tool('wait', run))), [
    { n: 1 },
  ]);
  await expect(agent.invoke(input, { signal: controller.signal })).rejects.toBeDefined();
  expect(run.mock.calls[0][1].signal.aborted).toBe(true);
});

it('answers a program with text or an exception, and heeds a later disable', async () => {
  const registry = new ToolRegistry().register(tool('echo', ({ n }) => n));
  const [echo] = toLangChain(registry);
  expect(await echo.invoke({ n: 0 })).toBe('0');
  await expect(echo.invoke({})).rejects.toMatchObject({ code: 'invalid_arguments' });
  registry.disable('echo');
  await expect(echo.invoke({ n: 0 })).rejects.toMatchObject({ code: 'unknown_tool' });
  expect(() => toLangChain([])).toThrow('takes a ToolRegistry');
});

describe('a tool that needs approval', () => {
  const run = jest.fn(() => 'paid');
  const registry = new ToolRegistry().register(
    tool('pay', run, { interceptors: [RequireApproval()] }),
  );
  beforeEach(() => run.mockClear());

  it('is denied when nobody can be asked', async () => {
    const { agent, told } = agentOf(toLangChain(registry), [{ n: 1 }]);
    await agent.invoke(input);
    expect(told()).toMatchObject([{ status: 'error', content: expect.stringMatching('Nobody') }]);
    expect(run).not.toHaveBeenCalled();
  });

  it.each([
    [true, 'paid', 1],
    ['no', 'Error: pay was not approved, and has not run.', 0],
  ])('pauses the graph with interrupt, and takes %j for an answer', async (resume, text, runs) => {
    const tools = toLangChain(registry, { approve: (call) => interrupt(call) });
    const { agent, told } = agentOf(tools, [{ n: 1 }], { checkpointer: new MemorySaver() });
    const thread = { configurable: { thread_id: 't' } };

    const paused = await agent.invoke(input, thread);
    // Before version 1, only the saved state shows an interrupt.
    const [asked] = IS_VERSION_1
      ? paused.__interrupt__
      : (await agent.getState(thread)).tasks[0].interrupts;
    expect(asked.value).toMatchObject({ toolName: 'pay', arguments: { n: 1 } });
    expect(run).not.toHaveBeenCalled();

    await agent.invoke(new Command({ resume }), thread);
    expect(told()[0].content).toBe(text);
    expect(run).toHaveBeenCalledTimes(runs);
  });
});

describe('arguments that are drawn afresh each time', () => {
  let draws = 0;
  const draw = { prepare: (call) => ({ ...call, arguments: { n: ++draws } }) };
  function paying(approve) {
    const run = jest.fn(() => 'paid');
    const interceptors = [draw, RequireApproval()];
    const registry = new ToolRegistry().register(tool('pay', run, { interceptors }));
    return { tools: toLangChain(registry, { approve }), ran: () => run.mock.calls.map(([a]) => a) };
  }

  it('run as they were shown before the interrupt', async () => {
    const { tools, ran } = paying((call) => interrupt(call));
    const { agent } = agentOf(tools, [{ n: 0 }], { checkpointer: new MemorySaver() });
    const thread = { configurable: { thread_id: 't' } };
    await agent.invoke(input, thread);
    const shown = { n: draws };
    await agent.invoke(new Command({ resume: true }), thread);
    expect(ran()).toEqual([shown]);
  });

  it('run as they were shown for several calls, in a graph with no checkpointer', async () => {
    const shown = [];
    const { tools, ran } = paying((call) => shown.push(call.arguments) > 0);
    await agentOf(tools, [{ n: 0 }, { n: 0 }]).agent.invoke(input);
    expect(ran()).toHaveLength(2);
    expect(ran()).toEqual(expect.arrayContaining(shown));
  });
});

it('gives the declared fields of a result as content and as the artifact', async () => {
  const returns = { type: 'object', properties: { id: { type: 'string' } } };
  const find = tool('find', () => ({ id: 'u1', password: 'hunter2' }), { returns });
  const { agent, told } = agentOf(toLangChain(new ToolRegistry().register(find)), [{ n: 1 }]);
  await agent.invoke(input);
  expect(told().map(({ content, artifact }) => [content, artifact])).toEqual([
    ['{"id":"u1"}', { id: 'u1' }],
  ]);
});

it('gives a file as a block that LangChain knows', async () => {
  const files = [{ type: 'file', mediaType: 'application/pdf', data: 'JVBERg==', name: 'a.pdf' }];
  const invoice = tool('invoice', () => toolReturn({ resultForLlm: 'The invoice.', files }));
  const { agent, told } = agentOf(toLangChain(new ToolRegistry().register(invoice)), [{ n: 1 }]);
  await agent.invoke(input);
  const [{ content, contentBlocks }] = told();
  // Only version 1 has `contentBlocks`, its own reading of the content.
  const type = contentBlocks ? { mimeType: 'application/pdf' } : { mime_type: 'application/pdf' };
  expect(contentBlocks ?? content).toMatchObject([
    { type: 'text', text: 'The invoice.' },
    { type: 'file', data: 'JVBERg==', ...type },
  ]);
});
