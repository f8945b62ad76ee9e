import { ToolRegistry, userMessage } from 'toolwright';
import { Brain, Chain, ChatLLM, DeskLLM, fallbackModel } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { startTracing } from '../../core/test/telemetry-sdk';

const failure = (status) => Object.assign(new Error(`Failed with ${status}.`), { status });
const named = (modelId, replies) => ({
  ...scriptedModel(replies),
  provider: `${modelId}-co`,
  modelId,
});
const logger = { ...console, warn: jest.fn() };
const chainOf = (model, LLM = ChatLLM) =>
  new Chain({ name: 'help', llm: new LLM({ model }), tools: new ToolRegistry({ logger }) });

async function texts(stream) {
  const seen = [];
  for await (const { type, text } of stream) if (type.startsWith('text_')) seen.push(text ?? type);
  return seen;
}

beforeEach(() => logger.warn.mockClear());

it.each([ChatLLM, DeskLLM])(
  'asks the next model, and starts again at the first: %p',
  async (LLM) => {
    const models = [
      named('a', [failure(500), { text: 'A.' }]),
      named('b', [failure(429)]),
      named('c', [{ text: 'C.' }]),
    ];
    const chain = chainOf(fallbackModel(models), LLM);
    expect((await chain.run('One')).output).toBe('C.');
    expect((await chain.run('Two')).output).toBe('A.');
    expect(logger.warn.mock.calls).toEqual([
      ['a failed, so b is asked: Failed with 500.'],
      ['b failed, so c is asked: Failed with 429.'],
    ]);
  },
);

it("fails with the last model's own error", async () => {
  const last = failure(503);
  const { error } = await chainOf(
    fallbackModel([named('a', [failure(500)]), named('b', [last])]),
  ).run('Go');
  expect(error).toBe(last);
});

it('takes a malformed reply for a failure, but not a refusal', async () => {
  const malformed = { generate: async () => 'text' };
  const spare = named('c', []);
  await chainOf(
    fallbackModel([malformed, named('b', [{ text: 'No.', finish: 'refused' }]), spare]),
  ).run('Go');
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('model 1 failed, so b')]]);
  expect(spare.requests).toHaveLength(0);
});

it('moves on only when told to', async () => {
  const [a, b] = [named('a', [failure(400), failure(429)]), named('b', [{ text: 'B.' }])];
  const when = jest.fn(async ({ status }) => status === 429);
  const chain = chainOf(fallbackModel([a, b], { when }));
  expect((await chain.run('One')).error.status).toBe(400);
  expect((await chain.run('Two')).output).toBe('B.');
  expect(when).toHaveBeenLastCalledWith(failure(429), a);
});

it.each(['the model', 'when'])('asks no other after an abort during %s', async (moment) => {
  const controller = new AbortController();
  const a = {
    async generate() {
      if (moment === 'the model') controller.abort();
      throw failure(500);
    },
  };
  const b = named('b', [{ text: 'B.' }]);
  const when = jest.fn(() => (controller.abort(), true));
  const request = { messages: [], tools: [], signal: controller.signal };
  await expect(fallbackModel([a, b], { when }).generate(request)).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(when).toHaveBeenCalledTimes(moment === 'when' ? 1 : 0);
  expect(b.requests).toHaveLength(0);
});

it('takes back streamed text, and hears no more from the model that failed', async () => {
  let late;
  const a = {
    async generate({ onText }) {
      (late = onText)('Half an ans');
      throw failure(500);
    },
  };
  const b = { generate: async () => (late('wer'), { text: 'Whole.' }) };
  expect(await texts(chainOf(fallbackModel([a, b])).stream('Go'))).toEqual([
    'Half an ans',
    'text_reset',
    'Whole.',
  ]);
  expect(await texts(chainOf(fallbackModel([named('a', [failure(500)]), b])).stream('Go'))).toEqual(
    ['Whole.'],
  );
});

const wasteful = (usage) => ({
  async generate({ onFailedUsage }) {
    onFailedUsage?.(usage);
    throw failure(500);
  },
});

it.each([ChatLLM, DeskLLM])('counts the tokens of attempts that failed: %p', async (LLM) => {
  const failing = [wasteful({ inputTokens: 30, outputTokens: 2 }), wasteful({ inputTokens: NaN })];
  const good = named('c', [{ text: 'C.', usage: { inputTokens: 5, outputTokens: 1 } }]);
  const usageOf = async (models) => (await chainOf(fallbackModel(models), LLM).run('Go')).usage;
  expect(await usageOf([...failing, good])).toEqual({ inputTokens: 35, outputTokens: 3 });
  expect(await usageOf(failing)).toEqual({ inputTokens: 30, outputTokens: 2 });
});

it('spends the budget on attempts that failed', async () => {
  const good = named('b', [{ toolCalls: [{ name: 'x' }], usage: { inputTokens: 1 } }, 'Done.']);
  const llm = new ChatLLM({ model: fallbackModel([wasteful({ inputTokens: 99 }), good]) });
  const tools = new ToolRegistry({ logger });
  const chain = new Chain({ name: 'help', llm, tools, budget: { tokens: 100 } });
  expect((await chain.run('Go')).error.code).toBe('budget_exceeded');
});

it('counts the tokens of a summary that failed', async () => {
  const summarize = wasteful({ inputTokens: 30, outputTokens: 2 });
  const llm = new ChatLLM({ model: named('a', ['Done.']), maxContextChars: 4000, summarize });
  const conversation = Array.from({ length: 20 }, () => userMessage('word '.repeat(100)));
  const chain = new Chain({ name: 'help', llm, tools: new ToolRegistry({ logger }) });
  expect((await chain.run('Go', { conversation })).usage.inputTokens).toBe(30);
});

it('lays requests out for the model that cares', () => {
  const model = fallbackModel([
    named('a', []),
    { ...named('b', []), preferredLayout: 'append-only' },
  ]);
  expect(new ChatLLM({ model }).layout).toBe('append-only');
});

it.each([ChatLLM, DeskLLM])('names in the span the model that answered: %p', async (LLM) => {
  const tracing = startTracing();
  const inner = fallbackModel([named('b', [failure(500)]), named('c', [{ text: 'C.' }])]);
  const chain = chainOf(fallbackModel([named('a', [failure(500)]), inner]), LLM);
  await new Brain({ chain }).run('Go', { conversationId: 'c1' });
  expect(tracing.named('chat a').attributes).toMatchObject({
    'gen_ai.provider.name': 'c-co',
    'gen_ai.request.model': 'a',
    'gen_ai.response.model': 'c',
  });
});

it.each([
  [[named('a', []), named('b', [])], 'takes a list of models'],
  [[[]], 'takes a list of models'],
  [[[named('a', []), 'gpt-5.5']], 'item 2 is not a model'],
  [[[named('a', [])], { when: 429 }], 'when must be a function'],
])('refuses bad arguments at once (%#)', (args, message) => {
  expect(() => fallbackModel(...args)).toThrow(message);
});
