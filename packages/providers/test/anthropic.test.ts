import { anthropic, connect } from './support/adapters';
import { exchange, stored, system, tool, TOOLS, user } from './support/messages';

const START = [system('Rules'), user('Hello')];
const THINK = { calls: [{ name: 'search', args: {} }], thinks: true };

const thinkingTurns = ({ messages }) =>
  messages
    .filter(({ role }) => role === 'assistant')
    .map(({ content }) => content[0].type === 'thinking');

describe('thinking blocks', () => {
  async function afterThreeThinks() {
    const server = await connect(anthropic, [THINK, THINK, THINK, THINK]);
    const history = [...START];
    const think = async (tools = TOOLS) => {
      history.push(...stored(await server.ask(history, { tools }), `step${history.length}`));
      return thinkingTurns(server.requests.at(-1));
    };
    for (let step = 0; step < 3; step++) await think();
    return { history, think };
  }

  it('all go back while the history only grows', async () => {
    const { history, think } = await afterThreeThinks();
    history.push(system('A note'));
    expect(await think()).toEqual([true, true, true]);
  });

  it('are dropped from an edit onward, and stay dropped while newer ones are kept', async () => {
    const { history, think } = await afterThreeThinks();
    history[3].content = 'Shortened.';
    expect(await think()).toEqual([true, false, false]);
    expect(await think()).toEqual([true, false, false, true]);
  });

  it('are all dropped when the system text changes', async () => {
    const { history, think } = await afterThreeThinks();
    history[0] = system('New rules');
    expect(await think()).toEqual([false, false, false]);
  });

  it('are all dropped when a tool is added', async () => {
    const { think } = await afterThreeThinks();
    expect(await think([...TOOLS, tool('more')])).toEqual([false, false, false]);
  });
});

describe('the cache', () => {
  const HISTORY = [...START, ...exchange('c1', 'One'), ...exchange('c2', 'Two')];

  it('is marked on the system text and at the ends of the last two requests', async () => {
    const { ask, requests, model } = await connect(anthropic, [], { cache: '1h' });
    await ask(HISTORY, { tools: TOOLS });
    const mark = { type: 'ephemeral', ttl: '1h' };
    const marks = requests[0].messages.map(({ content }) => content.at(-1).cache_control);
    expect(marks).toEqual([undefined, undefined, mark, undefined, mark]);
    expect(requests[0].system[0].cache_control).toEqual(mark);
    expect(model.preferredLayout).toBe('append-only');
  });

  it('is marked on the last tool when there is no system text', async () => {
    const { ask, requests } = await connect(anthropic);
    await ask([user('Hello')], { tools: TOOLS });
    expect(requests[0].tools[0].cache_control).toEqual({ type: 'ephemeral' });
  });

  it('is left to a user who sets marks', async () => {
    const marked = (text) => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });
    const settings = { system: [marked('Handbook'), marked('Prices')] };
    const { ask, sent } = await connect(anthropic, [], { settings });
    await ask(HISTORY, { tools: TOOLS });
    expect(sent().match(/cache_control/g)).toHaveLength(2);
  });

  it('can be left alone', async () => {
    const { ask, sent } = await connect(anthropic, [], { cache: false });
    await ask(HISTORY, { tools: TOOLS });
    expect(sent()).not.toContain('cache_control');
  });
});

it.each([{}, { onText() {} }])(
  'escapes a field name that would be refused, and undoes it',
  async (watch) => {
    const tools = [tool('search', { año: { type: 'integer' } })];
    const { ask, sent } = await connect(anthropic, [
      { calls: [{ name: 'search', args: { 'a-u00f1o': 2020 } }] },
    ]);
    const reply = await ask(START, { ...watch, tools });
    expect(reply.toolCalls[0].arguments).toEqual({ año: 2020 });
    await ask([...START, ...stored(reply)], { tools });
    expect(sent()).toContain('"input":{"a-u00f1o":2020}');
  },
);

it.each(['{"dir":"/a","only":["x","y', '{"id":12345678901234567891}'])(
  'hands on %s as it was streamed',
  async (args) => {
    const { ask } = await connect(anthropic, [{ calls: [{ name: 'search', args }] }]);
    expect((await ask(START, { onText() {} })).toolCalls[0].arguments).toBe(args);
  },
);

it('streams a reply so long that the client would refuse to wait for it', async () => {
  const { ask } = await connect(anthropic, [], { settings: { max_tokens: 64_000 } });
  expect(await ask(START)).toMatchObject({ text: 'Done.' });
});

it('leaves room for an answer beyond the thinking budget', async () => {
  const settings = { thinking: { type: 'enabled', budget_tokens: 10_000 } };
  const { ask, requests } = await connect(anthropic, [], { settings });
  await ask(START);
  expect(requests[0].max_tokens).toBe(18_192);
});

it('sends a paused reply back to go on, and sums the usage', async () => {
  const content = [
    { type: 'text', text: 'Searching. ' },
    { type: 'server_tool_use', id: 's1', name: 'web_search', input: {} },
  ];
  const raw = { content, stop_reason: 'pause_turn', usage: { input_tokens: 5, output_tokens: 1 } };
  const { ask, requests } = await connect(anthropic, [{ raw }]);
  expect(await ask(START)).toMatchObject({
    text: 'Searching. Done.',
    usage: { inputTokens: 105, outputTokens: 8 },
  });
  expect(requests[1].messages.at(-1)).toEqual({ role: 'assistant', content });
});

it('makes as many tools strict as a request allows', async () => {
  const { ask, requests } = await connect(anthropic, [], { strict: true });
  await ask(START, { tools: Array.from({ length: 25 }, (_, n) => tool(`tool_${n}`)) });
  expect(requests[0].tools.filter(({ strict }) => strict)).toHaveLength(20);
});
