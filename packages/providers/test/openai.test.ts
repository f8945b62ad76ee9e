import { chat, connect, deepseek, local, responses } from './support/adapters';
import { exchange, stored, tool, TOOLS, user } from './support/messages';

const HELLO = [user('Hello')];
const watch = { onText() {} };

describe('openaiChat', () => {
  const fragment = (index, id, name, args) => ({ index, id, function: { name, arguments: args } });
  const _ = undefined;
  const streamOf = (fragments, finish_reason = 'stop') => [
    ...fragments.map((one) => ({ choices: [{ delta: { tool_calls: [one] } }] })),
    { choices: [{ delta: {}, finish_reason }] },
  ];

  it.each(
    Object.entries({
      'interleaved, with no ids': [
        fragment(0, _, 'f', '{"a"'),
        fragment(1, _, 'f', '{"a"'),
        fragment(0, _, _, ':1}'),
        fragment(1, _, _, ':2}'),
      ],
      'with no index': [
        fragment(_, 'x', 'f', '{"a"'),
        fragment(_, _, _, ':1}'),
        fragment(_, 'y', 'f', '{"a":2}'),
      ],
      'all at index 0': [
        fragment(0, 'x', 'f', '{"a":1}'),
        fragment(0, 'y', 'f', '{"a"'),
        fragment(0, _, _, ':2}'),
      ],
      'with neither index nor id': [
        fragment(_, _, 'f', '{"a":1}'),
        fragment(_, _, 'f', ''),
        fragment(_, _, _, '{"a":2}'),
      ],
      'that repeat their id and name': [
        fragment(0, 'x', 'f', '{"a"'),
        fragment(0, 'x', 'f', ':1}'),
        fragment(0, 'x', 'f', ''),
        fragment(1, 'y', 'f', '{"a":2}'),
      ],
      'whose arguments are objects': [
        fragment(0, 'x', 'f', { a: 1 }),
        fragment(1, 'y', 'f', { a: 2 }),
      ],
    }),
  )('joins the fragments of two calls, %s', async (_name, fragments) => {
    const { ask } = await connect(chat, [{ raw: streamOf(fragments) }]);
    expect((await ask(HELLO, watch)).toolCalls).toMatchObject([
      { name: 'f', arguments: '{"a":1}' },
      { name: 'f', arguments: '{"a":2}' },
    ]);
  });

  it('waits for the rest of arguments whose first part already parses', async () => {
    const { ask } = await connect(chat, [
      { raw: streamOf([fragment(0, 'x', 'f', '1'), fragment(0, _, _, '2')]) },
    ]);
    expect((await ask(HELLO, watch)).toolCalls).toEqual([{ id: 'x', name: 'f', arguments: '12' }]);
  });

  it('reads empty arguments as an empty object', async () => {
    const { ask } = await connect(chat, [{ calls: [{ name: 'f', args: '' }] }]);
    expect((await ask(HELLO)).toolCalls[0].arguments).toBe('{}');
  });

  it('reads content that comes as parts, whole or streamed', async () => {
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: 'Hi.' },
    ];
    const { ask } = await connect(chat, [
      { raw: { choices: [{ message: { content }, finish_reason: 'stop' }] } },
      { raw: [{ choices: [{ delta: { content }, finish_reason: 'stop' }] }] },
    ]);
    const onText = jest.fn();
    expect((await ask(HELLO)).text).toBe('Hi.');
    expect((await ask(HELLO, { onText })).text).toBe('Hi.');
    expect(onText.mock.calls).toEqual([['Hi.']]);
  });

  it('fails a reply that the server gave up on', async () => {
    const { ask } = await connect(chat, [
      { raw: streamOf([fragment(0, 'x', 'f', '{}')], 'abort') },
    ]);
    await expect(ask(HELLO, watch)).rejects.toThrow('The reply from openai failed (abort).');
  });

  it("gives a refusal's words", async () => {
    const raw = { choices: [{ finish_reason: 'stop', message: { refusal: 'No.' } }] };
    const { ask } = await connect(chat, [{ raw }]);
    expect(await ask(HELLO)).toMatchObject({ text: 'No.', finish: 'refused' });
  });

  it("sends back a call's thought signature from Gemini's OpenAI-style endpoint", async () => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const { ask, requests } = await connect(chat, [
      { raw: streamOf([{ ...fragment(0, 'x', 'f', '{}'), extra_content }]) },
    ]);
    await ask([...HELLO, ...stored(await ask(HELLO, watch))]);
    expect(requests[1].messages[1].tool_calls).toMatchObject([{ extra_content }]);
  });

  it('turns reasoning off for a model that would refuse tools with it', async () => {
    const { ask, requests } = await connect(chat, [], { model: 'gpt-5.6-sol' });
    await ask(HELLO, { tools: TOOLS });
    await ask(HELLO);
    expect(requests.map((body) => body.reasoning_effort)).toEqual(['none', undefined]);
  });

  it.each([
    ['https://api.openai.com/v1', 'openai'],
    ['https://api.deepseek.com/beta', 'deepseek'],
    ['http://localhost:11434/v1', 'ollama'],
    ['http://localhost:8000/v1', 'vllm'],
    ['http://localhost:8080/v1', 'llama.cpp'],
  ])('takes %s for %s', (url, provider) => {
    expect(chat.modelAt(url).provider).toBe(provider);
  });

  it('refuses a server that it does not know', () => {
    expect(() => chat.modelAt('http://localhost', { server: 'olama' })).toThrow('one of openai,');
  });

  it('puts definitions in place for Ollama, which drops references', async () => {
    const [place, node] = [{ $ref: '#/$defs/Place' }, { $ref: '#/$defs/Node' }];
    const $defs = {
      Place: { type: 'string' },
      Node: { type: 'object', properties: { next: node } },
    };
    const { ask, requests } = await connect(local);
    await ask(HELLO, {
      tools: [tool('go', { to: { ...place, description: 'Goal' }, node }, { $defs })],
    });
    expect(requests[0].tools[0].function.parameters).toMatchObject({
      properties: {
        to: { type: 'string', description: 'Goal' },
        node: { properties: { next: { type: 'object', ...node } } },
      },
      $defs,
    });
  });

  it('goes strict on DeepSeek only if every tool can', async () => {
    const { ask, requests } = await connect(deepseek, [], { strict: true });
    await ask(HELLO, { tools: TOOLS });
    await ask(HELLO, { tools: [...TOOLS, tool('any', { value: {} })] });
    expect(requests.map(({ tools }) => tools.map((one) => one.function.strict))).toEqual([
      [true],
      [false, false],
    ]);
  });

  it('learns from its replies that a proxy wants reasoning_content', async () => {
    const { ask } = await connect(deepseek, [{ calls: [{ name: 'search' }], thinks: true }], {
      server: 'openai',
    });
    const reply = await ask(HELLO, { tools: TOOLS });
    const history = [...HELLO, ...exchange('c1', 'Traced'), ...stored(reply)];
    expect(await ask(history, { tools: TOOLS })).toMatchObject({ text: 'Done.' });
  });
});

describe('openaiResponses', () => {
  it.each([
    [{}, false],
    [{ store: true }, true],
  ])('with the settings %j sends store: %s', async (settings, store) => {
    const { ask, requests } = await connect(responses, [], { settings });
    await ask(HELLO);
    expect(requests[0].store).toBe(store);
  });

  it("replays a reply's items in order, with their ids and phase, and only once", async () => {
    const { ask, requests } = await connect(responses, [
      { text: 'Looking.', calls: [{ name: 'search' }], thinks: true },
    ]);
    const reply = await ask(HELLO);
    await ask([...HELLO, ...stored(reply), ...stored(reply, 'copy')]);
    expect(requests[1].input.slice(1, 6)).toMatchObject([
      { type: 'reasoning', id: 'rs_1', encrypted_content: 'OPAQUE-rs_1' },
      { type: 'message', id: 'msg_1_0', phase: 'commentary' },
      { type: 'function_call', id: 'fc_1_0', call_id: 'stored_0' },
      { type: 'function_call_output', call_id: 'stored_0' },
      { role: 'assistant', content: 'Looking.' },
    ]);
  });

  it('keeps no reasoning that the server could not take back', async () => {
    const call = { type: 'function_call', id: 'fc_1_0', call_id: 'c', name: 'f', arguments: '{}' };
    const unreadable = { status: 'completed', output: [{ type: 'reasoning', id: 'rs_1' }, call] };
    const { ask } = await connect(responses, [{ raw: unreadable }, { thinks: true }]);
    expect((await ask(HELLO)).providerData).toBeUndefined();
    expect((await ask(HELLO)).providerData).toBeUndefined();
  });

  it("fails with the server's error", async () => {
    const error = { code: 'server_error', message: 'It broke.' };
    const { ask } = await connect(responses, [
      { raw: [{ type: 'response.failed', response: { status: 'failed', error, output: [] } }] },
    ]);
    await expect(ask(HELLO, watch)).rejects.toMatchObject({
      message: expect.stringContaining('It broke.'),
      cause: error,
    });
  });

  it("offers the vendor's own tools beside ours", async () => {
    const { ask, requests } = await connect(responses, [], {
      settings: { tools: [{ type: 'web_search' }] },
    });
    await ask(HELLO, { tools: TOOLS });
    expect(requests[0].tools.map(({ type }) => type)).toEqual(['function', 'web_search']);
  });
});
