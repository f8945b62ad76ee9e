import { getEventListeners, once } from 'node:events';
import { since } from '../../../test/support/versions';
import { CHAT_ADAPTERS, completions, connect, THINKING_ADAPTERS } from './support/adapters';
import { exchange, PNG, stored, tool, TOOLS, user, withImage } from './support/messages';

const HELLO = [user('Hello')];
const SEARCH = { name: 'search', args: { query: 'leave' } };
const MODES = [
  { mode: 'whole', watch: {} },
  { mode: 'streamed', watch: { onText() {} } },
];

const parsed = ({ name, arguments: args }) => ({
  name,
  args: typeof args === 'string' ? JSON.parse(args) : args,
});

describe.each([...CHAT_ADAPTERS, completions])('$name', (adapter) => {
  describe.each(MODES)('$mode', ({ watch }) => {
    it('gives the text, and usage that includes cached tokens', async () => {
      const { ask } = await connect(adapter, [{ text: 'Hi there' }]);
      expect(await ask(HELLO, watch)).toMatchObject({
        text: 'Hi there',
        finish: 'stop',
        usage: { inputTokens: 100, outputTokens: 7, cachedInputTokens: 60 },
      });
    });

    it.each(['length', 'refused'])('reports the finish %s', async (finish) => {
      const { ask } = await connect(adapter, [{ text: 'Hi', finish }]);
      expect(await ask(HELLO, watch)).toMatchObject({ finish });
    });

    it('drops the connection on an abort, and rejects with its reason', async () => {
      const { ask, nextRequest } = await connect(adapter, [{ text: 'Hi', fault: 'hangs' }]);
      const controller = new AbortController();
      const outcome = ask(HELLO, { ...watch, signal: controller.signal }).catch((error) => error);
      const closed = once(await nextRequest(), 'close');
      controller.abort(new Error('Stop'));
      expect(await outcome).toBe(controller.signal.reason);
      await closed;
    });
  });

  it('streams text piece by piece, without the thinking', async () => {
    const { ask } = await connect(adapter, [{ text: 'Hi there', thinks: true }]);
    const onText = jest.fn();
    await ask(HELLO, { onText });
    expect(onText.mock.calls).toEqual([['Hi t'], ['here']]);
  });

  it('rejects with the reason of an abort in mid-stream', async () => {
    const { ask } = await connect(adapter, [{ text: 'Hi there', fault: 'hangs' }]);
    const controller = new AbortController();
    const onText = () => controller.abort(new Error('Stop'));
    await expect(ask(HELLO, { onText, signal: controller.signal })).rejects.toThrow('Stop');
  });

  it('drops the connection if the watcher throws', async () => {
    const { ask, nextRequest } = await connect(adapter, [{ text: 'Hi there', fault: 'hangs' }]);
    const closed = nextRequest().then((response) => once(response, 'close'));
    const onText = () => {
      throw new Error('Gone');
    };
    await expect(ask(HELLO, { onText })).rejects.toThrow('Gone');
    await closed;
  });

  it('leaves no listener on the signal', async () => {
    const { signal } = new AbortController();
    await (await connect(adapter)).ask(HELLO, { signal });
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });

  it("throws the client's own error for a 429, and adds no retry", async () => {
    const { ask, requests } = await connect(adapter, [{ status: 429 }]);
    await expect(ask(HELLO)).rejects.toMatchObject({ status: 429 });
    expect(requests).toHaveLength(1);
  });

  // Gemini's client could not retry at first.
  const withRetries = adapter.name === 'geminiModel' ? since('@google/genai', '2') : it;

  withRetries("leaves retrying to the client's setting", async () => {
    const { ask, requests } = await connect(adapter, [{ status: 429 }], { retries: 1 });
    expect(await ask(HELLO)).toMatchObject({ text: 'Done.' });
    expect(requests).toHaveLength(2);
  });

  it('fails a stream with no finish reason', async () => {
    const { ask } = await connect(adapter, [{ text: 'Hi', calls: [SEARCH], fault: 'no finish' }]);
    await expect(ask(HELLO, { onText() {} })).rejects.toMatchObject({ code: 'incomplete_reply' });
  });

  it('fails a stream that dies, and does not ask again', async () => {
    const { ask, requests } = await connect(adapter, [{ text: 'Hi', fault: 'dies' }], {
      retries: 1,
    });
    await expect(ask(HELLO, { onText() {} })).rejects.toMatchObject({
      message: expect.stringMatching(/terminated|Connection error/),
    });
    expect(requests).toHaveLength(1);
  });

  it('ends the text at a stop string, even one that the vendor has no room for', async () => {
    const { ask } = await connect(adapter, [{ text: 'Call</end> made-up result' }]);
    const stop = ['<a>', '<b>', '<c>', '<d>', '<e>', '</end>'];
    expect(await ask(HELLO, { stop })).toMatchObject({ text: 'Call', finish: 'stop' });
  });

  it("passes the vendor's settings on", async () => {
    const { ask, sent } = await connect(adapter, [], { settings: { temperature: 0.25 } });
    await ask(HELLO);
    expect(sent()).toContain('"temperature":0.25');
  });

  it('names its provider and model, and refuses bad options at once', () => {
    const create = (options) => adapter.modelAt('http://127.0.0.1', options);
    expect(create()).toMatchObject({ provider: expect.any(String), modelId: 'test-model' });
    expect(() => create({ client: {} })).toThrow("client must be the vendor's client");
    expect(() => create({ model: undefined })).toThrow("model must be a model's name");
    expect(() => create({ temperature: 0 })).toThrow('settings: { temperature');
  });
});

describe.each(CHAT_ADAPTERS)('$name with tools', (adapter) => {
  it.each(MODES)('gives parallel calls in order, $mode', async ({ watch }) => {
    const calls = [
      SEARCH,
      { name: 'search', args: { query: 'pay' } },
      { name: 'search', args: {} },
    ];
    const { ask } = await connect(adapter, [{ text: 'Looking.', calls }]);
    const reply = await ask(HELLO, { ...watch, tools: TOOLS });
    expect(reply).toMatchObject({ text: 'Looking.', finish: 'stop' });
    expect(reply.toolCalls.map(parsed)).toEqual(calls);
  });

  it('maps a name to its wire name and back, in the history too', async () => {
    const tools = [tool('hr.search:all')];
    const { ask, script, sent } = await connect(adapter);
    await ask(HELLO, { tools });
    const [, name] = /"name":"(hr.*?)"/.exec(sent());
    script.push({ calls: [{ name, args: {} }] });
    const reply = await ask(HELLO, { tools });
    expect(reply.toolCalls[0].name).toBe('hr.search:all');
    await ask([...HELLO, ...stored(reply)]);
    expect(sent()).toContain(`"name":"${name}"`);
  });

  it("sends a result's image as an image", async () => {
    const { ask, sent } = await connect(adapter);
    await ask([...HELLO, ...exchange('c1', withImage('A chart.'))], { tools: TOOLS });
    const image = `data:image/png;base64,${PNG.data}"|"image/png","data":"${PNG.data}"|"data":"${PNG.data}","mimeType"`;
    expect(sent()).toMatch(new RegExp(image));
    expect(sent()).toContain('A chart.');
  });

  it('leaves out a setting about tools when there are none', async () => {
    const settings = {
      tool_choice: 'auto',
      toolConfig: { functionCallingConfig: { mode: 'AUTO' } },
    };
    const { ask, sent } = await connect(adapter, [], { settings });
    const setting = adapter.name === 'geminiModel' ? 'toolConfig' : 'tool_choice';
    await ask(HELLO, { tools: TOOLS });
    expect(sent()).toContain(setting);
    await ask(HELLO);
    expect(sent()).not.toContain(setting);
  });
});

describe.each(THINKING_ADAPTERS)('the opaque data of $name', (adapter) => {
  const think = async (watch = {}) => {
    const server = await connect(adapter, [
      { text: 'Looking.', calls: [SEARCH, SEARCH], thinks: true },
    ]);
    const reply = await server.ask(HELLO, { ...watch, tools: TOOLS });
    return { ...server, history: [...HELLO, ...stored(reply)] };
  };

  it.each(MODES)('comes back after a save and a reload, $mode', async ({ watch }) => {
    const { ask, history, sent } = await think(watch);
    await ask(history, { tools: TOOLS });
    expect(sent().match(/OPAQUE-/g)).toHaveLength(1);
    expect(history[1].providerData).toMatchObject({ provider: expect.any(String), version: 1 });
  });

  it.each(CHAT_ADAPTERS.filter((other) => other !== adapter))(
    'never goes to $name',
    async (other) => {
      const [{ history }, { ask, sent }] = [await think(), await connect(other)];
      await ask(history, { tools: TOOLS });
      expect(sent()).toContain('Looking.');
      expect(sent()).not.toContain('OPAQUE');
    },
  );

  it.each([
    ['another model', () => {}, { model: 'other-model' }],
    ['a later format', (message) => message.providerData.version++],
    ['an edited message', (message) => (message.content = 'Redacted.')],
  ])('is left out for %s', async (_, change, options = {}) => {
    const [{ history }, { ask, sent }] = [await think(), await connect(adapter, [], options)];
    change(history[1]);
    await ask(history, { tools: TOOLS });
    expect(sent()).toContain(history[1].content);
    expect(sent()).not.toContain('OPAQUE');
  });
});
