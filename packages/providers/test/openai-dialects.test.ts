import { Type } from '@sinclair/typebox';
import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { openaiCompletions } from 'toolwright/openai';
import { OpaqueData } from '../src/shared/opaque';
import { chat, connect, deepseek, local, responses } from './support/adapters';
import { deepseekResponses, groq, mistral } from './support/compatibles';
import {
  assistant,
  call,
  exchange,
  result,
  stored,
  TOOLS,
  user,
  withImage,
} from './support/messages';

const HELLO = [user('Hello')];
const watch = { onText() {} };
const lenient = { ...chat, api: { ...chat.api, rules: {} } };
const whole = (message, finish_reason = 'stop', more = {}) => ({
  raw: { choices: [{ message, finish_reason }], ...more },
});
const wireCall = (id, more = {}) => ({
  id,
  type: 'function',
  function: { name: 'search', arguments: '{}' },
  ...more,
});
const PDF = { type: 'file', mediaType: 'application/pdf', data: 'JVBERi0=', name: 'bill.pdf' };
const PDF_URL = 'data:application/pdf;base64,JVBERi0=';

describe('openaiChat', () => {
  it.each([
    ['https://openrouter.ai/api/v1', 'openrouter'],
    ['https://api.groq.com/openai/v1', 'groq'],
    ['https://api.mistral.ai/v1', 'mistral_ai'],
    ['https://api.x.ai/v1', 'x_ai'],
    ['https://api.minimax.ai/v1', 'openai'],
  ])('takes %s for %s', (url, provider) => {
    expect(chat.modelAt(url).provider).toBe(provider);
  });

  it('sends back new fields of a reply and of a call, but not blanks or notes to the reader', async () => {
    const content = [
      { type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] },
      { type: 'text', text: 'Hi.' },
    ];
    const kept = { role: 'assistant', content, novel: { key: 'signed' } };
    const dropped = { annotations: [{ type: 'x' }], audio: { id: '' }, blank: null };
    const tool_calls = [wireCall('c', { seal: 'mine', index: 0, custom: { name: '' } })];
    const { ask, requests } = await connect(lenient, [whole({ ...kept, ...dropped, tool_calls })]);
    await ask([...HELLO, ...stored(await ask(HELLO))]);
    expect(requests[1].messages[1]).toEqual({
      ...kept,
      tool_calls: [wireCall('stored_0', { seal: 'mine' })],
    });
  });

  it('opens what an earlier release stored', async () => {
    const { ask, requests, url } = await connect(groq);
    const data = { reasoning: 'Hm.', extra_content: [null, { signed: 1 }] };
    const sealed = new OpaqueData('openai', {
      api: 'chat',
      model: 'test-model',
      baseURL: url,
    }).seal(data, '', 2);
    await ask([
      ...HELLO,
      assistant('', [call('a'), call('b')], sealed),
      result('a', 'A'),
      result('b', 'B'),
    ]);
    expect(requests[0].messages[1]).toMatchObject({
      reasoning: 'Hm.',
      tool_calls: [wireCall('a'), wireCall('b', { extra_content: { signed: 1 } })],
    });
  });

  it('gives an odd id back to the server that made it, once, and to no other', async () => {
    const { ask, requests } = await connect(local, [
      whole({ tool_calls: [wireCall('functions.search:0')] }),
    ]);
    const reply = await ask(HELLO);
    const history = [...HELLO, ...stored(reply), ...stored(reply, 'again')];
    await ask(history);
    expect(
      requests[1].messages.slice(1).map((one) => one.tool_call_id ?? one.tool_calls[0].id),
    ).toEqual([
      'functions.search:0',
      'functions.search:0',
      'functions.search:1',
      'functions.search:1',
    ]);
    const other = await connect(chat);
    await other.ask(history);
    expect(other.sent()).not.toContain('functions.');
  });

  it("keeps Mistral's own ids, and reshapes others the same way each time", async () => {
    const { ask, requests } = await connect(mistral);
    const history = [...HELLO, ...exchange('Df1cqWOle', 'A'), ...exchange('call_1', 'B')];
    await ask(history);
    expect((await ask([...history, ...HELLO], watch)).usage.inputTokens).toBe(100);
    expect(requests[0].messages[2].tool_call_id).toBe('Df1cqWOle');
    expect(requests[1].messages.slice(0, 5)).toEqual(requests[0].messages);
  });

  it.each([null, ''])(
    'reads a whole reply whose finish reason is %j, unless it is empty',
    async (reason) => {
      const { ask } = await connect(chat, [
        whole({ tool_calls: [wireCall('c')] }, reason),
        whole({ content: '' }, reason),
      ]);
      expect(await ask(HELLO)).toMatchObject({ finish: 'stop', toolCalls: [{ id: 'c' }] });
      await expect(ask(HELLO)).rejects.toMatchObject({ code: 'incomplete_reply' });
    },
  );

  it.each([
    { error: { message: 'Upstream died.' } },
    {
      choices: [
        {
          message: { tool_calls: [wireCall('c')] },
          finish_reason: null,
          error: { message: 'Upstream died.' },
        },
      ],
    },
  ])('fails a 200 that holds an error (%#)', async (raw) => {
    const { ask } = await connect(chat, [{ raw }]);
    await expect(ask(HELLO)).rejects.toThrow('failed (error): Upstream died.');
  });

  it.each([
    [{ completion_tokens: 1, total_tokens: 241 }, 229],
    [{ completion_tokens: 229, total_tokens: 241 }, 229],
    [{ completion_tokens: 229 }, 229],
  ])('counts reasoning once in %j', async (counts, outputTokens) => {
    const usage = {
      prompt_tokens: 12,
      completion_tokens_details: { reasoning_tokens: 228 },
      ...counts,
    };
    const { ask } = await connect(chat, [whole({ content: 'Hi' }, 'stop', { usage })]);
    expect((await ask(HELLO)).usage).toMatchObject({ inputTokens: 12, outputTokens });
  });

  it('gives a text-only DeepSeek model a note for each image, with one warning', async () => {
    const logger = { warn: jest.fn() };
    const history = [user(withImage('Look')), ...exchange('c1', withImage('Shot'))];
    const blind = await connect(deepseek, [], { model: 'deepseek-v4-pro' });
    await blind.ask(history, { logger });
    expect(blind.sent().match(/An image was left out/g)).toHaveLength(2);
    expect(logger.warn).toHaveBeenCalledTimes(1);
    const seeing = await connect(deepseek, [], { model: 'deepseek-flash' });
    await seeing.ask(history);
    expect(seeing.sent().match(/data:image\/png/g)).toHaveLength(2);
  });

  it('cuts the text itself for xAI, which refuses stop strings', async () => {
    const { ask, requests } = await connect(chat, [{ text: 'One.END Two.' }], { server: 'xai' });
    expect((await ask(HELLO, { stop: ['END'] })).text).toBe('One.');
    expect(requests[0]).not.toHaveProperty('stop');
  });

  it.each([
    ['https://api.x.ai/v1', 'stop'],
    ['https://api.mistral.ai/v1', 'stream_options'],
  ])('follows the rules of %s for a text prompt too, and sends no %s', async (baseURL, field) => {
    const create = jest.fn(() => [{ choices: [{ text: 'One.END Two.', finish_reason: 'stop' }] }]);
    const model = openaiCompletions({ client: { baseURL, completions: { create } }, model: 'm' });
    const { signal } = new AbortController();
    const request = { messages: HELLO, tools: [], signal, stop: ['END'], ...watch };
    expect((await model.generate(request)).text).toBe('One.');
    expect(create.mock.calls[0][0][field]).toBeUndefined();
  });

  it('lets the model correct a call that Groq refused, but never runs a broken one', async () => {
    const refusal = (failed_generation) => ({
      raw: [{ error: { code: 'tool_use_failed', message: 'Bad call.', failed_generation } }],
    });
    const { model, requests } = await connect(groq, [
      refusal('{"name":"search","arguments":{"q":1}}'),
      { calls: [{ name: 'search', args: { query: 'leave' } }] },
      refusal('{"name":"search","arguments":{"query":"cut"}'),
    ]);
    const run = jest.fn(() => 'Found.');
    const params = Type.Object({ query: Type.String() });
    const tools = new ToolRegistry({ logger: { ...console, warn() {} } }).register(
      defineTool({ name: 'search', description: 'Search.', params, run }),
    );
    const stream = new Chain({ name: 'help', llm: new ChatLLM({ model }), tools }).stream('Go');
    for await (const event of stream) void event;
    expect((await stream.result).output).toBe('Done.');
    expect(requests[1].messages.at(-1).content).toContain('query');
    expect(run.mock.calls.map(([args]) => args)).toEqual([{ query: 'leave' }]);
  });

  it('gives the pages that a reply cites', async () => {
    const annotations = [
      { type: 'url_citation', url_citation: { url: 'https://a.example/', title: 'A' } },
    ];
    const { ask } = await connect(chat, [
      whole({ content: 'Hi', annotations }, 'stop', { citations: ['https://b.example/'] }),
    ]);
    expect((await ask(HELLO)).sources).toEqual([
      { url: 'https://a.example/', title: 'A' },
      { url: 'https://b.example/' },
    ]);
  });
});

describe('openaiResponses', () => {
  const said = (phase, text, annotations = []) => ({
    type: 'message',
    id: `msg_${text.length}`,
    role: 'assistant',
    phase,
    content: [{ type: 'output_text', text, annotations }],
  });
  const called = (call_id, more = {}) => ({
    type: 'function_call',
    id: `fc_${call_id}`,
    call_id,
    name: 'search',
    arguments: '{}',
    ...more,
  });
  const response = (output) => ({ status: 'completed', output });
  const eventsOf = (output, { announces = true } = {}) => [
    ...output.flatMap((item, output_index) => [
      ...(announces ? [{ type: 'response.output_item.added', item, output_index }] : []),
      ...(item.content ?? []).map(({ text }) => ({
        type: 'response.output_text.delta',
        delta: text,
        output_index,
      })),
      { type: 'response.output_item.done', item, output_index },
    ]),
    { type: 'response.completed', response: response(output) },
  ];

  it.each([
    [[said('commentary', 'I will check.'), said('final_answer', '{"n":4}')], '{"n":4}'],
    [
      [said('commentary', 'First.'), said('commentary', 'And then.'), called('c')],
      'First.\n\nAnd then.',
    ],
  ])('keeps commentary apart from the answer, and sends it back (%#)', async (output, text) => {
    const { ask, sent } = await connect(responses, [
      { raw: response(output) },
      { raw: eventsOf(output) },
      { raw: eventsOf(output, { announces: false }) },
    ]);
    const reply = await ask(HELLO);
    expect(reply.text).toBe(text);
    for (const resets of [0, 1]) {
      let shown = '';
      const onTextReset = jest.fn(() => (shown = ''));
      await ask(HELLO, { onText: (delta) => (shown += delta), onTextReset });
      expect([shown, onTextReset.mock.calls.length]).toEqual([text, resets]);
    }
    await ask([...HELLO, ...stored(reply)]);
    expect(sent()).toContain(JSON.stringify(output[0]));
  });

  it.each([[[]], [[{ type: 'reasoning', id: 'rs_unreadable' }]]])(
    "sends back a call's namespace and odd id, after %j",
    async (before) => {
      const { ask, requests } = await connect(responses, [
        { raw: response([...before, called('c:0', { namespace: 'crm' })]) },
      ]);
      await ask([...HELLO, ...stored(await ask(HELLO))]);
      expect(requests[1].input.slice(1)).toMatchObject([
        { namespace: 'crm', call_id: 'c:0' },
        { call_id: 'c:0' },
      ]);
    },
  );

  it("sends back DeepSeek's plain reasoning, with the calls last", async () => {
    const reasoning = {
      type: 'reasoning',
      id: 'r',
      content: [{ type: 'reasoning_text', text: 'Hm.' }],
    };
    const output = [reasoning, called('a'), said(undefined, 'And:'), called('b')];
    const { ask, requests } = await connect(deepseekResponses, [{ raw: response(output) }]);
    await ask([...HELLO, ...stored(await ask(HELLO))]);
    expect(requests[1].input.slice(1, 5)).toMatchObject([
      reasoning,
      { role: 'assistant' },
      { id: 'fc_a' },
      { id: 'fc_b' },
    ]);
  });

  it.each([false, true])('reports its searches and sources; streamed: %s', async (isStreamed) => {
    const search = (action) => ({ type: 'web_search_call', id: `ws_${action.type}`, action });
    const output = [
      search({
        type: 'search',
        query: 'tea',
        queries: ['tea', 'chai'],
        sources: [{ url: 'https://b.example/' }],
      }),
      search({ type: 'open_page', url: 'https://a.example/' }),
      said(undefined, 'Hot.', [{ type: 'url_citation', url: 'https://a.example/', title: 'A' }]),
    ];
    const { ask } = await connect(responses, [
      { raw: isStreamed ? eventsOf(output) : response(output) },
    ]);
    const onSearch = jest.fn();
    const { sources } = await ask(HELLO, { onSearch, ...(isStreamed && watch) });
    expect(onSearch.mock.calls).toEqual([['tea'], ['chai']]);
    expect(sources).toEqual([
      { url: 'https://a.example/', title: 'A' },
      { url: 'https://b.example/' },
    ]);
  });

  it('streams a background response, and starts none that it would have to poll for', async () => {
    const { ask, requests } = await connect(responses, [], { settings: { background: true } });
    await expect(ask(HELLO)).rejects.toThrow('Remove background from its settings, or stream');
    expect(requests).toEqual([]);
    expect((await ask(HELLO, watch)).text).toBe('Done.');
  });

  it('is cut off if one of its calls is, though it claims to be complete', async () => {
    const cut = { type: 'function_call', call_id: 'c', name: 'search', status: 'incomplete' };
    const { ask } = await connect(responses, [{ raw: response([{ ...cut, arguments: '' }]) }]);
    expect((await ask(HELLO)).finish).toBe('length');
  });

  it('names maxContextChars when a stream says that the input is too long', async () => {
    const event = { type: 'error', code: 'context_length_exceeded', message: 'Too much.' };
    const { ask } = await connect(responses, [{ raw: [event] }]);
    await expect(ask(HELLO, watch)).rejects.toThrow('maxContextChars');
  });
});

describe('a PDF from the user and from a tool', () => {
  const history = [
    user([{ type: 'text', text: 'Read.' }, PDF]),
    ...exchange('c1', [{ type: 'text', text: 'Here.' }, PDF]),
  ];
  const count = (text, part) => text.split(part).length - 1;

  it.each([
    [chat.name, chat, { type: 'file', file: { filename: 'bill.pdf', file_data: PDF_URL } }],
    [
      mistral.name,
      mistral,
      { type: 'document_url', document_url: PDF_URL, document_name: 'bill.pdf' },
    ],
    [responses.name, responses, { type: 'input_file', filename: 'bill.pdf', file_data: PDF_URL }],
  ])('reaches %s', async (_, adapter, part) => {
    const { ask, sent } = await connect(adapter);
    await ask(history, { tools: TOOLS });
    expect(count(sent(), JSON.stringify(part))).toBe(2);
  });

  it.each([groq, deepseek, local, deepseekResponses])('is a note for $name', async (adapter) => {
    const { ask, sent } = await connect(adapter);
    const logger = { warn: jest.fn() };
    await ask(history, { tools: TOOLS, logger });
    expect([count(sent(), 'was left out'), count(sent(), PDF.data)]).toEqual([2, 0]);
    expect(logger.warn).toHaveBeenCalledTimes(1);
  });
});
