import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, fallbackModel } from 'toolwright/agent';
import { anthropic, chat, completions, connect, gemini, responses } from './support/adapters';
import { groq } from './support/compatibles';

function chainOf(model, { offers = true, ...options } = {}) {
  const run = jest.fn(() => 'Found.');
  const logger = { ...console, warn: jest.fn() };
  const tools = new ToolRegistry({ logger }).register(
    offers ? defineTool({ name: 'search', description: 'Search.', run }) : [],
  );
  const chain = new Chain({ name: 'help', llm: new ChatLLM({ model }), tools, ...options });
  return { chain, run, logger };
}

async function streamed(chain) {
  const stream = chain.stream('Go');
  let shown = '';
  for await (const { type, text } of stream) {
    if (type.startsWith('text_')) shown = type === 'text_reset' ? '' : shown + text;
  }
  return { ...(await stream.result), shown };
}

const USED = { inputTokens: 30, outputTokens: 2 };
const usage = { prompt_tokens: 30, completion_tokens: 2 };
const counts = { input_tokens: 30, output_tokens: 2 };

const candidate = (finishReason, parts = []) => ({
  candidates: [{ content: { role: 'model', parts }, finishReason }],
  usageMetadata: { promptTokenCount: 30, candidatesTokenCount: 2 },
});
const choice = (ending) => ({ choices: [{ message: {}, delta: {}, ...ending }], usage });
const response = { status: 'failed', output: [], usage: counts };
const message = { content: [], stop_reason: null, usage: counts };

describe('the tokens of a reply that fails', () => {
  const spare = { generate: async () => ({ text: 'Done.' }) };

  it.each([
    [gemini, candidate('OTHER'), [candidate(undefined)]],
    [chat, choice({ finish_reason: 'error' }), [choice({}), { error: { message: 'Down.' } }]],
    [completions, choice({ finish_reason: 'error' }), [choice({})]],
    [responses, response, [{ type: 'response.failed', response }]],
    [
      anthropic,
      message,
      [
        { type: 'message_start', message },
        { type: 'error', error: { type: 'overloaded_error' } },
      ],
    ],
  ])('count, whole or streamed (%#)', async (adapter, whole, events) => {
    const { model } = await connect(adapter, [{ raw: whole }, { raw: events }]);
    const { chain } = chainOf(fallbackModel([model, spare]), { offers: false });
    const expected = { output: 'Done.', usage: USED };
    expect([await chain.run('Go'), await streamed(chain)]).toMatchObject([expected, expected]);
  });

  it('include those of the parts before a pause', async () => {
    const paused = { ...message, stop_reason: 'pause_turn' };
    const { model } = await connect(anthropic, [{ raw: paused }, { raw: paused }, { status: 500 }]);
    expect(await chainOf(model).chain.run('Go')).toMatchObject({
      state: 'failed',
      usage: { inputTokens: 60, outputTokens: 4 },
    });
  });
});

describe('a call that the provider could not read', () => {
  const SEARCH = { calls: [{ name: 'search', args: {} }] };
  const half = [{ text: 'Let me' }, { functionCall: { name: 'search', args: {} } }];
  const malformed = candidate('MALFORMED_FUNCTION_CALL', half);
  const failed_generation = '{"name":"search","arguments":{';

  it.each([
    ['Gemini', gemini, malformed],
    ['Gemini, of a tool not offered', gemini, candidate('UNEXPECTED_TOOL_CALL')],
    [
      'Gemini on Chat Completions',
      chat,
      choice({ finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL' }),
    ],
    [
      'OpenRouter',
      chat,
      choice({ finish_reason: 'error', native_finish_reason: 'MALFORMED_FUNCTION_CALL' }),
    ],
    ['Groq', groq, { error: { code: 'tool_use_failed', message: 'Bad.', failed_generation } }],
  ])('is told to the model, and nothing of its reply runs: %s', async (_, adapter, event) => {
    const bad = { raw: [event] };
    const server = await connect(adapter, [bad, SEARCH, bad, { text: 'Done.' }]);
    const { chain, run, logger } = chainOf(server.model);
    expect(await streamed(chain)).toMatchObject({ output: 'Done.', shown: 'Done.' });
    expect(server.sent().match(/could not be read/g)).toHaveLength(2);
    expect([run.mock.calls.length, logger.warn.mock.calls.length]).toEqual([1, 2]);
    expect(server.refusals).toEqual([]);
  });

  it.each([
    [{ maxThinkTimes: 3 }, 'incomplete_reply', 3],
    [{ budget: { tokens: 64 } }, 'budget_exceeded', 2],
  ])('is asked for again only within %j', async (options, code, thinks) => {
    const { model, requests } = await connect(gemini, Array(9).fill({ raw: malformed }));
    const { error } = await chainOf(model, options).chain.run('Go');
    expect([error.code, requests.length]).toEqual([code, thinks]);
  });
});
