import { Type } from '@sinclair/typebox';
import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, SeqChains } from 'toolwright/agent';
import { askServer, connect, inOrder, inSequence, isTiny, promptOf } from './support';

// The server's grammar makes each reply one of a few shapes. No test depends on which it is.
const QUESTION = 'How much leave has Ada?';
const RESULT = '12 days, café included';
const Person = Type.Union([Type.Literal('Ada'), Type.Literal('Bob')]);
const someone = expect.stringMatching(/^(Ada|Bob)$/);
const onTiny = isTiny ? it : it.skip;

function setUp({ settings, tool, registry, ...options } = {}) {
  const { model, sent } = connect(settings);
  const run = jest.fn(() => RESULT);
  const params = Type.Object({ name: Person }, { additionalProperties: false });
  const tools = new ToolRegistry(registry).register([
    defineTool({ name: 'leave_left', description: 'Counts leave.', params, run, ...tool }),
    defineTool({ name: 'clock', description: 'Tells the time.', run: () => 'noon' }),
  ]);
  const llm = new ChatLLM({ model, prompts: { system_msg_prompt: 'Be brief.' } });
  const prepareStep = inOrder('leave_left');
  return { run, sent, chain: new Chain({ name: 'help', llm, tools, prepareStep, ...options }) };
}

async function readAll(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}

it('runs a call, sends its result back and counts the tokens', async () => {
  const { chain, run, sent } = setUp();
  const { error, output, usage, intermediateMsgs } = await chain.run(QUESTION);

  expect(error).toBeUndefined();
  expect(output).toMatch(/\w/);
  expect(run.mock.calls.map(([args]) => args)).toEqual([{ name: someone }]);
  const [{ id }] = intermediateMsgs[0].toolCalls;
  expect(sent[1].messages.at(-1)).toMatchObject({ role: 'tool', tool_call_id: id });

  const prompts = await Promise.all(sent.map(promptOf));
  const { name } = run.mock.calls[0][0];
  expect(prompts[1]).toMatch(inSequence('Be brief.', QUESTION, 'leave_left', name, RESULT));
  const counted = prompts.map((content) => askServer('tokenize', { content, add_special: true }));
  expect(usage.inputTokens).toBe((await Promise.all(counted)).flatMap((one) => one.tokens).length);
  expect(usage.outputTokens).toBeGreaterThan(0);
});

it('streams the same loop', async () => {
  const { chain, run, sent } = setUp();
  const stream = chain.stream(QUESTION);
  const events = await readAll(stream);

  expect(stream.result.error).toBeUndefined();
  expect(sent.map((body) => body.stream)).toEqual([true, true]);
  expect(run.mock.calls.map(([args]) => args)).toEqual([{ name: someone }]);
  const at = events.findIndex(({ type }) => type === 'tool_call');
  const [call, result, ...rest] = events.slice(at);
  expect(result).toMatchObject({ type: 'tool_result', callId: call.callId, text: RESULT });
  const deltas = rest.filter(({ type }) => type === 'text_delta').map(({ text }) => text);
  expect(deltas.length).toBeGreaterThan(1);
  expect(rest.at(-1)).toMatchObject({ type: 'done', output: deltas.join('') });
  expect(stream.result.usage.outputTokens).toBeGreaterThan(deltas.length);
});

it('holds the model to the tool that a step names, though the question suits another', async () => {
  const { chain, run } = setUp({ prepareStep: inOrder('clock') });
  const { intermediateMsgs } = await chain.run(QUESTION);
  expect(intermediateMsgs[1]).toMatchObject({ role: 'tool', content: 'noon' });
  expect(run).not.toHaveBeenCalled();
});

it.each(['run', 'stream'])('runs no call that the output limit cut off, in %s', async (way) => {
  // The tool's name fits the limit even letter by letter, and its arguments cannot.
  const tool = { params: Type.Object({ name: Type.Literal('Ada '.repeat(40)) }) };
  const { chain, run } = setUp({ tool, settings: { max_tokens: 20 }, maxThinkTimes: 1 });
  const started = chain[way](QUESTION);
  if (way === 'stream') await readAll(started);
  const result = way === 'stream' ? started.result : await started;
  expect(result).toMatchObject({ state: 'failed', usage: { outputTokens: 20 } });
  expect(result.intermediateMsgs[0].toolCalls).toMatchObject([{ name: 'leave_left' }]);
  expect(run).not.toHaveBeenCalled();
});

// The reason is optional, and only the tiny model is made to give one.
onTiny("keeps the call's reason from the tool, and reports it", async () => {
  const { chain, run } = setUp({ registry: { thinkAugment: true } });
  const events = await readAll(chain.stream(QUESTION));

  const asked = events.find(({ type }) => type === 'tool_call').arguments;
  const { toolcall_reason: reason } = typeof asked === 'string' ? JSON.parse(asked) : asked;
  expect(reason).toEqual(expect.any(String));
  expect(events.find(({ type }) => type === 'tool_result')).toMatchObject({ ok: true, reason });
  expect(run.mock.calls.map(([args]) => args)).toEqual([{ name: someone }]);
});

it("gets a tool's prompt and a trace through the chat template, in their places", async () => {
  const note = 'Leave is counted in days.';
  const promptPosition = ['after_intermediate_msg_prompt', null];
  const first = setUp();
  const second = setUp({ name: 'check', tool: { promptPosition, formatToPrompt: () => note } });
  const team = new SeqChains({ name: 'team', chains: [first.chain, second.chain] });
  expect((await team.run(QUESTION)).error).toBeUndefined();

  const last = second.sent.at(-1);
  expect(await promptOf(last)).toMatch(
    inSequence('Be brief.', 'Work already done', RESULT, 'leave_left', RESULT, note),
  );
  const roles = last.messages.map(({ role }) => role);
  expect(roles).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'tool']);
});

it('gives a typed answer', async () => {
  const output = Type.Object(
    { name: Person, days: Type.Integer({ minimum: 0, maximum: 30 }) },
    { additionalProperties: false },
  );
  const { chain } = setUp({ output, prepareStep: inOrder('leave_left', 'final_answer') });
  const result = await chain.run(QUESTION);

  expect(result.error).toBeUndefined();
  expect(result.value).toEqual({ name: someone, days: expect.any(Number) });
  expect(JSON.parse(result.output)).toEqual(result.value);
});

it("ends with the server's own error when the prompt outgrows the context", async () => {
  const { error, state } = await setUp().chain.run('1 '.repeat(200_000));
  expect(state).toBe('failed');
  expect(error).toMatchObject({ status: 400, message: expect.stringContaining('context') });
});
