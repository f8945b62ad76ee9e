import { jest } from '@jest/globals';
import { generateText, simulateReadableStream, stepCountIs, streamText } from 'ai';
import { defineTool, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { toAiSdk } from 'toolwright/ai-sdk';
import { z } from 'zod';
import { isAtLeast, since } from '../../../test/support/versions';
import { finish, mockModel, usage } from './mock-model';

const params = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
const tool = (name, run, more) =>
  defineTool({ name, description: `The ${name} tool.`, params, mergeContext: true, run, ...more });

const calls = (toolName, ...inputs) => ({
  content: inputs.map((input, index) => ({
    type: 'tool-call',
    toolCallId: `c${index}`,
    toolName,
    input: JSON.stringify(input),
  })),
  finishReason: finish('tool-calls'),
  usage,
  warnings: [],
});
const answer = {
  content: [{ type: 'text', text: 'Done.' }],
  finishReason: finish('stop'),
  usage,
  warnings: [],
};

/** Runs the AI SDK's loop, and gives what the model was told of the last calls. */
async function loop(tools, replies, options = { prompt: 'Go.' }) {
  const model = mockModel([...replies, answer]);
  const result = await generateText({ model, tools, stopWhen: stepCountIs(5), ...options });
  const { content } = model.requests.at(-1).prompt.at(-1);
  return { result, offered: model.requests[0].tools, told: content.map((p) => p.output) };
}

it('runs calls through the registry, with repair, interceptors, deps and the reason', async () => {
  const run = jest.fn(({ n }) => ({ double: BigInt(n * 2) }));
  const intercept = jest.fn((_, next) => next());
  const registry = new ToolRegistry({ thinkAugment: true, interceptors: [{ intercept }] });
  registry.register([tool('math.double', run), tool('off', run)]).disable('off');
  const tools = toAiSdk(registry, { deps: { user: 'ada' } });
  const [name] = Object.keys(tools);

  const reply = calls(name, { n: '2', toolcall_reason: 'asked' }, { n: 'two' });
  const { result, offered, told } = await loop(tools, [reply]);

  expect(name).toMatch(/^[\w-]{1,64}$/);
  expect(offered).toHaveLength(1);
  expect(offered[0]).toMatchObject({ name, description: 'The math.double tool.' });
  expect(offered[0].inputSchema).toEqual(registry.getSchemas()[0].function.parameters);
  expect(told).toEqual([
    { type: 'text', value: '{"double":"4"}' },
    { type: 'error-text', value: expect.stringMatching(/^Error: The arguments.*\n- \/n/) },
  ]);
  expect(intercept).toHaveBeenCalledTimes(1);
  const [args, context] = run.mock.calls[0];
  expect(args).toEqual({ n: 2 });
  expect(context).toMatchObject({
    deps: { user: 'ada' },
    reason: 'asked',
    currentToolCallId: 'c0',
  });
  expect(result.text).toBe('Done.');
});

it('words a failure with formatError, and keeps its code for the program', async () => {
  const registry = new ToolRegistry({ formatError: () => 'Try later.' });
  registry.register(tool('fail', () => Promise.reject(new Error('password rejected'))));
  const { result, told } = await loop(toAiSdk(registry), [calls('fail', { n: 1 })]);
  expect(told).toEqual([{ type: 'error-text', value: 'Try later.' }]);
  const { error } = result.steps[0].content.find(({ type }) => type === 'tool-error');
  expect(error).toMatchObject({ code: 'execution_failed', message: 'Try later.' });
});

function imagePart(data) {
  if (isAtLeast('ai', '7')) return { type: 'file', data: { data } };
  return { type: isAtLeast('ai', '6') ? 'image-data' : 'media', data };
}

it('gives images to the model, and a hidden origin to nobody', async () => {
  const images = [{ type: 'image', mediaType: 'image/png', data: 'iVBORw0KGgo=' }];
  const run = () => toolReturn({ origin: 'secret', resultForLlm: 'A chart.', images });
  const tools = toAiSdk(new ToolRegistry().register(tool('chart', run)));
  const { result, told } = await loop(tools, [calls('chart', { n: 1 })]);
  expect(told[0].value).toMatchObject([
    { type: 'text', text: 'A chart.' },
    { mediaType: 'image/png', ...imagePart(images[0].data) },
  ]);
  expect(JSON.stringify(result.steps)).not.toContain('secret');
});

it('gives files to the model', async () => {
  const files = [{ type: 'file', mediaType: 'application/pdf', data: 'JVBERg==', name: 'a.pdf' }];
  const run = () => toolReturn({ resultForLlm: 'The invoice.', files });
  const tools = toAiSdk(new ToolRegistry().register(tool('invoice', run)));
  const { told } = await loop(tools, [calls('invoice', { n: 1 })]);
  const part = isAtLeast('ai', '7')
    ? { type: 'file', data: { data: 'JVBERg==' }, filename: 'a.pdf' }
    : { type: isAtLeast('ai', '6') ? 'file-data' : 'media', data: 'JVBERg==' };
  expect(told[0].value).toMatchObject([
    { type: 'text', text: 'The invoice.' },
    { mediaType: 'application/pdf', ...part },
  ]);
});

it('does not run a tool that was disabled after it was handed over', async () => {
  const run = jest.fn();
  const registry = new ToolRegistry().register(tool('wipe', run));
  const tools = toAiSdk(registry);
  registry.disable('wipe');
  expect((await loop(tools, [calls('wipe', { n: 1 })])).told[0].type).toBe('error-text');
  expect(run).not.toHaveBeenCalled();
});

it('passes an abort on to the tool', async () => {
  const controller = new AbortController();
  const run = jest.fn(() => new Promise(() => controller.abort()));
  const tools = toAiSdk(new ToolRegistry().register(tool('wait', run)));
  const options = { prompt: 'Go.', abortSignal: controller.signal };
  await loop(tools, [calls('wait', { n: 1 })], options).catch(() => {});
  expect(run.mock.calls[0][1].signal.aborted).toBe(true);
});

it('gives the last value with progress on, whether or not the AI SDK can stream the rest', async () => {
  const run = jest.fn(function* () {
    yield 'one';
    return 'two';
  });
  const tools = toAiSdk(new ToolRegistry().register(tool('count', run)), { progress: true });
  const { told } = await loop(tools, [calls('count', { n: 1 })]);
  expect(told).toEqual([{ type: 'text', value: 'two' }]);
  expect(run).toHaveBeenCalledTimes(1);
});

// The first releases of version 5 have no preliminary results.
since('ai', '5.0.20')("streams a generator's values as preliminary results", async () => {
  const count = tool('count', function* () {
    yield 'one';
    return 'two';
  });
  const { content, finishReason } = calls('count', { n: 1 });
  const chunks = [...content, { type: 'finish', finishReason, usage }];
  const model = mockModel([], simulateReadableStream({ chunks }));
  const tools = toAiSdk(new ToolRegistry().register(count), { progress: true });
  const outputs = [];
  for await (const part of streamText({ model, tools, prompt: 'Go.' }).fullStream) {
    if (part.type === 'tool-result') outputs.push([part.output, part.preliminary === true]);
  }
  expect(outputs).toEqual([
    ['one', true],
    ['two', true],
    ['two', false],
  ]);
});

describe('a tool that needs approval', () => {
  const run = jest.fn(() => 'paid');
  const registry = new ToolRegistry().register(
    tool('pay', run, { interceptors: [RequireApproval()] }),
  );
  beforeEach(() => run.mockClear());

  /** Pauses on the call, answers the request, and goes on with `replies`. */
  async function decide(given, approved, replies = []) {
    // Version 6 asks the tool, and version 7 has an option.
    const needsApproval = isAtLeast('ai', '7') ? undefined : ({ n }) => n === 1;
    const tools = { pay: { ...given.pay, needsApproval } };
    const toolApproval = { pay: ({ n }) => (n === 1 ? 'user-approval' : undefined) };
    const asked = await loop(tools, [calls('pay', { n: 1 })], { prompt: 'Go.', toolApproval });
    const { approvalId } = asked.result.content.find(({ approvalId }) => approvalId);
    const messages = [
      { role: 'user', content: 'Go.' },
      ...asked.result.response.messages,
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved }] },
    ];
    return (await loop(tools, replies, { messages, toolApproval })).told;
  }

  it('is denied when nobody was asked', async () => {
    const tools = toAiSdk(registry, { trustApprovals: true });
    const { told } = await loop(tools, [calls('pay', { n: 1 })]);
    expect(told).toEqual([{ type: 'error-text', value: expect.stringContaining('has not run') }]);
    expect(run).not.toHaveBeenCalled();
  });

  // Version 5 has no approvals.
  const withApprovals = since('ai', '6');

  withApprovals.each([
    [undefined, true, 0],
    [true, false, 0],
    [true, true, 1],
  ])('with trustApprovals %s and the answer %s runs %i times', async (trust, approved, runs) => {
    await decide(toAiSdk(registry, { trustApprovals: trust }), approved);
    expect(run).toHaveBeenCalledTimes(runs);
  });

  const adding = (more) => ({
    prepare: (call) => ({ ...call, arguments: { ...call.arguments, ...more } }),
  });
  const paying = (options) => {
    const interceptors = [...(options.interceptors ?? []), RequireApproval()];
    const tools = new ToolRegistry().register(tool('pay', run, { ...options, interceptors }));
    return toAiSdk(tools, { trustApprovals: true });
  };

  withApprovals('tells the model of a default that the reviewer did not see', async () => {
    const properties = { ...params.properties, all: { type: 'boolean', default: true } };
    const [told] = await decide(paying({ params: { ...params, properties } }), true);
    const { message = told.value } = JSON.parse(JSON.stringify(told.value));
    expect(message).toContain('it would run with {"n":1,"all":true}');
    expect(run).not.toHaveBeenCalled();
  });

  withApprovals('runs with a field that a hook adds and no model is shown', async () => {
    await decide(paying({ interceptors: [adding({ tenant: 'acme' })] }), true);
    expect(run.mock.calls.map(([args]) => args)).toEqual([{ n: 1, tenant: 'acme' }]);
  });

  withApprovals('is denied when a later call reuses the id of an approved one', async () => {
    const tools = toAiSdk(registry, { trustApprovals: true });
    const [told] = await decide(tools, true, [calls('pay', { n: 2 })]);
    expect(told).toEqual({ type: 'error-text', value: expect.stringContaining('has not run') });
    expect(run.mock.calls.map(([args]) => args)).toEqual([{ n: 1 }]);
  });
});

it('explains an argument that is not a registry', () => {
  expect(() => toAiSdk([])).toThrow('takes a ToolRegistry');
});

describe('a tool with returns', () => {
  const returns = {
    type: 'object',
    properties: { id: { type: 'string' }, output: {}, text: {}, images: {} },
  };
  const row = { id: 'u1', password: 'hunter2' };
  const find = (value, more) =>
    toAiSdk(new ToolRegistry().register(tool('find', () => value, { returns, ...more })));
  const wrap = {
    intercept: async (_, next) => {
      const result = await next();
      return { ...result, resultForLlm: `<r>${result.resultForLlm}</r>` };
    },
  };
  const lookalike = { text: 'x', images: [] };

  it('has an outputSchema, and no other tool does', () => {
    expect(find(row).find.outputSchema.jsonSchema).toEqual(returns);
    expect(find(row, { returns: undefined }).find).not.toHaveProperty('outputSchema');
  });

  it('has none if it may give nothing', () => {
    const returns = z.object({ id: z.string() }).optional();
    expect(find(row, { returns }).find).not.toHaveProperty('outputSchema');
  });

  it.each([
    ['its data', find(row), { id: 'u1' }, '{"id":"u1"}'],
    ['a field named output', find({ output: 1 }), { output: 1 }, '{"output":1}'],
    ['a number', find(0, { returns: { type: 'number' } }), 0, '0'],
    [
      'its own words',
      find(toolReturn({ origin: row, resultForLlm: 'Found.' })),
      { text: 'Found.', images: [], data: { id: 'u1' } },
      'Found.',
    ],
    [
      "a hook's words",
      find(row, { interceptors: [wrap] }),
      expect.objectContaining({ data: { id: 'u1' } }),
      '<r>{"id":"u1"}</r>',
    ],
    [
      'data that looks like parts',
      find(lookalike),
      expect.objectContaining({ data: lookalike }),
      JSON.stringify(lookalike),
    ],
  ])('gives %s as output, and the model its text', async (_, tools, output, value) => {
    const { result, told } = await loop(tools, [calls('find', { n: 1 })]);
    expect(result.steps[0].toolResults[0].output).toEqual(output);
    expect(told).toEqual([{ type: 'text', value }]);
  });

  it('fails on a mismatch', async () => {
    const { told } = await loop(find({ id: row }), [calls('find', { n: 1 })]);
    expect(told).toEqual([{ type: 'error-text', value: expect.stringContaining('find ran') }]);
  });
});
