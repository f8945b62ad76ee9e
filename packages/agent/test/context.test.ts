import { MaxResultChars, RequireApproval, ToolRegistry, userMessage } from 'toolwright';
import {
  Brain,
  Chain,
  ChatLLM,
  DCBrain,
  DeskLLM,
  ExpandContextTool,
  InMemoryMemory,
  ParallelChains,
  ReadResultTool,
} from 'toolwright/agent';
import { call, lastResult, playing, readWhole, searchIds, sentText } from './context-helpers';
import { approving, expectWellFormed, never, registryOf, results, tool } from './helpers';

const LAYOUTS = ['in-place', 'append-only'];
const BOUND = 8000;

const page = (name, size = 1000) => `${name} begins. ${'word '.repeat(size / 5)}${name} ends.`;
const read = (name, options = {}) => tool(name, ({ of, size }) => page(of, size), options);
const TOOLS = [
  read('read'),
  read('brief', { retain: 1 }),
  read('lasting', { retain: 12 }),
  read('policy', { retain: 'always' }),
  read('cut', { interceptors: [MaxResultChars(300)] }),
  read('gated', { interceptors: [RequireApproval()] }),
];

function start(script, { llm = {}, more = [], LLM = ChatLLM, ...options } = {}) {
  const model = playing(script);
  const chain = new Chain({
    name: 'agent',
    llm: new LLM({ model, maxContextChars: BOUND, ...llm }),
    tools: registryOf(...TOOLS, ...more),
    maxThinkTimes: Infinity,
    ...options,
  });
  return Object.assign(chain, {
    requests: model.requests,
    sent: () => model.requests.map(sentText),
  });
}

function* reading(count, name = 'read', prefix = 'p') {
  for (let n = 0; n < count; n++) yield call(name, { of: `${prefix}${n}` }, `${prefix}${n}`);
}

const longest = (texts) => Math.max(...texts.map(({ length }) => length));
const breaks = (texts) => texts.filter((text, at) => !text.startsWith(texts[at - 1] ?? '')).length;

function summarizer(text = (n) => `Summary number ${n}.`) {
  const requests = [];
  const generate = async (request) => ({
    text: text(requests.push(request)),
    usage: { inputTokens: 100, outputTokens: 10 },
  });
  return { generate, requests };
}

async function talk(chain, memory, from, to) {
  for (let n = from; n < to; n++) {
    const input = `Question ${n}. ${'why '.repeat(100)}`;
    const { error } = await new Brain({ chain, memory }).run(input, { conversationId: 'c' });
    expect(error).toBeUndefined();
  }
}

describe.each(LAYOUTS)('maxContextChars, %s', (layout) => {
  it('makes stubs and then folds, in blocks, and keeps all in the trace', async () => {
    const chain = start(() => reading(60), {
      llm: { layout, prompts: { system_msg_prompt: 'Be brief.' } },
    });
    const { input, intermediateMsgs } = await chain.run('Read them.');
    const sent = chain.sent();
    chain.requests.forEach(expectWellFormed);
    expect(longest(sent)).toBeLessThanOrEqual(BOUND);
    expect(breaks(sent)).toBeLessThan(20);
    sent.slice(1).forEach((text, n) => {
      expect(text).toMatch(/^Be brief.Read them./);
      expect(text).toContain(page(`p${n}`));
    });
    expect(sent.find((text) => text.includes('Left out'))).toContain('read_result({"call_id":"p');
    expect(sent.at(-1)).toMatch(/were folded to save room: \d\d\..*\n- p\d+ read \{"of"/s);
    const whole = Array.from({ length: 60 }, (_, n) => page(`p${n}`));
    expect([results(input.intermediateTrace.records), results(intermediateMsgs)]).toEqual([
      whole,
      whole,
    ]);
  });

  it('counts the tags and escapes of a desk', async () => {
    const tags = tool('tags', () => '<desk:'.repeat(300));
    const chain = start(
      function* () {
        for (let n = 0; n < 20; n++) yield { text: '<desk:call name="tags">{}</desk:call>' };
      },
      {
        LLM: DeskLLM,
        llm: { layout, maxContextChars: 12_000 },
        more: [tags],
        prepareStep: ({ number }) => (number === 9 ? { toolChoice: { name: 'tags' } } : {}),
      },
    );
    expect((await chain.run('Go.')).output).toBe('done');
    expect(chain.requests).toHaveLength(21);
    expect(longest(chain.sent())).toBeLessThanOrEqual(12_000);
    expect(breaks(chain.sent())).toBeLessThan(12);
  });

  it('shows the latest of a prompt that keeps changing', async () => {
    let count = 0;
    const prompts = { after_intermediate_msg_prompt: () => page(`state${++count}`, 500) };
    const chain = start(() => reading(30), { llm: { layout, prompts } });
    await chain.run('Go.');
    expect(longest(chain.sent())).toBeLessThanOrEqual(BOUND);
    chain.sent().forEach((text, n) => expect(text.endsWith(`state${n + 1} ends.`)).toBe(true));
  });

  it('sends after a pause what it would have sent without one', async () => {
    function* script() {
      yield* reading(20);
      yield call('gated', { of: 'g' }, 'g');
      yield* reading(20, 'read', 'q');
    }
    const paused = start(script, { llm: { layout } });
    const { checkpoint } = await paused.run('Go.');
    await paused.resume(JSON.parse(JSON.stringify(checkpoint)), approving(checkpoint));
    const plain = start(script, {
      llm: { layout },
      tools: registryOf(read('read'), read('gated')),
    });
    await plain.run('Go.');
    expect(paused.sent()).toEqual(plain.sent());
  });

  it('keeps the start of the request from turn to turn, with or without stored traces', async () => {
    const answer = function* () {
      yield* [];
      return page('answer', 300);
    };
    const stored = start(answer, { llm: { layout } });
    await talk(stored, new InMemoryMemory(), 0, 40);
    const own = start(answer, { llm: { layout } });
    const conversation = [];
    for (let n = 0; n < 40; n++) {
      const input = { ...userMessage(`Question ${n}. ${'why '.repeat(100)}`), id: `u${n}` };
      const { output: content } = await own.run(structuredClone(input), { conversation });
      conversation.push(input, { id: `a${n}`, role: 'assistant', content, createdAt: 0 });
    }
    for (const sent of [stored.sent(), own.sent()]) {
      expect(longest(sent)).toBeLessThanOrEqual(BOUND);
      expect(breaks(sent)).toBeLessThan(8);
      expect(sent.at(-1)).toMatch(/^\[Earlier turns were folded.*Question 38\..*Question 39\./s);
    }
  });

  it('shows what expand_context asks for', async () => {
    const scripts = [
      () => reading(4),
      function* () {
        yield call('expand_context', { chars: 3000 });
      },
    ];
    const chain = start(() => scripts.shift()(), {
      llm: { layout, maxContextChars: 12_000 },
      more: [ExpandContextTool],
    });
    await talk(chain, new InMemoryMemory(), 0, 2);
    expect(
      chain
        .sent()
        .slice(-2)
        .map((text) => text.includes(page('p0'))),
    ).toEqual([false, true]);
  });

  it('names a tool that shows more only where it is offered', async () => {
    for (const maxContextChars of [undefined, BOUND]) {
      const script = function* () {
        yield* reading(12);
        yield call('cut', { of: 'c' });
        yield call('read', { of: 'huge', size: 20_000 });
        yield call('cut', { of: 'd' });
      };
      const chain = start(script, {
        llm: { layout, maxContextChars },
        more: [ExpandContextTool, ReadResultTool],
        prepareStep: ({ number }) => (number % 2 ? { tools: ['read', 'cut'] } : {}),
      });
      const bare = start(script, { llm: { layout, maxContextChars: undefined } });
      for (const one of [chain, bare]) await talk(one, new InMemoryMemory(), 0, 2);
      for (const request of [...chain.requests, ...bare.requests]) {
        const named = sentText(request).match(/expand_context|read_result|search_history/g) ?? [];
        expect(request.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
      }
      expect(chain.sent().join()).toContain('read_result(');
    }
  });
});

describe('what does not fit', () => {
  it('shortens the newest results, with offsets that read_result takes', async () => {
    let whole;
    const chain = start(function* () {
      const huge = call('read', { of: '😀', size: 50_000 }, 'huge').toolCalls;
      const request = yield { toolCalls: [...huge, ...call('read', { of: 'small' }).toolCalls] };
      const [short, small] = results(request.messages);
      expect(small).toBe(page('small'));
      expect(short.indexOf('\n[…')).toBe(Number(/"offset":(\d+)/.exec(short)[1]));
      whole = yield* readWhole('huge');
    });
    expect((await chain.run('Go.')).error).toBeUndefined();
    expect(whole).toBe(page('😀', 50_000));
    expect(longest(chain.sent())).toBeLessThanOrEqual(BOUND);
  });

  it('fails clearly on an input or arguments that are too long, and the next turn works', async () => {
    const scripts = [
      function* () {
        yield call('read', { of: 'a', note: 'x'.repeat(BOUND) });
      },
      () => reading(1),
    ];
    const chain = start(() => scripts.shift()());
    const brain = new Brain({
      chain: new Chain({
        name: 'agent',
        llm: new ChatLLM({ model: { generate: never }, maxContextChars: BOUND }),
      }),
    });
    const failed = await brain.run('x'.repeat(BOUND + 1), { conversationId: 'c' });
    expect(failed.error).toMatchObject({
      code: 'context_too_small',
      message: expect.stringMatching(/take 8001 characters.*maxContextChars is 8000/),
    });
    const { input, error } = await chain.run('Go.');
    expect([error.code, results(input.intermediateTrace.records)]).toEqual([
      'context_too_small',
      [page('a')],
    ]);
    expect((await chain.run('Again.', { conversation: [failed.input, input] })).output).toBe(
      'done',
    );
    expect(longest(chain.sent())).toBeLessThanOrEqual(BOUND);
  });

  it.each([
    { maxContextChars: 0 },
    { maxContextChars: '9' },
    { summarize: summarizer() },
    { maxContextChars: 9, summarize: true },
  ])('refuses %j', (options) =>
    expect(() => new ChatLLM({ model: summarizer(), ...options })).toThrow(
      /maxContextChars|summarize/,
    ),
  );
});

describe('@Retain', () => {
  const shownFor = (chain, name) => chain.sent().filter((text) => text.includes(page(name))).length;

  it('lets an expired result go first, a retained one later, and "always" last', async () => {
    const chain = start(function* () {
      for (const name of ['policy', 'lasting', 'read', 'brief']) yield call(name, { of: name });
      yield* reading(40);
    });
    await chain.run('Go.');
    expect(shownFor(chain, 'policy')).toBe(44);
    expect(shownFor(chain, 'lasting')).toBeGreaterThanOrEqual(12);
    expect(shownFor(chain, 'lasting')).toBeLessThan(20);
    expect(shownFor(chain, 'brief')).toBeLessThan(shownFor(chain, 'read'));
  });

  it('gives way to the bound, oldest first', async () => {
    const chain = start(() => reading(30, 'policy'));
    await chain.run('Go.');
    expect(longest(chain.sent())).toBeLessThanOrEqual(BOUND);
    expect(breaks(chain.sent())).toBeLessThan(12);
    expect(chain.sent().at(-1)).toContain(page('p28'));
  });

  it('keeps "always" over turns', async () => {
    let turn = 0;
    const chain = start(function* () {
      if (turn++ === 0) yield call('policy', { of: 'rules' });
      yield* reading(3, 'read', `t${turn}_`);
    });
    await talk(chain, new InMemoryMemory(), 0, 20);
    expect(shownFor(chain, 'rules')).toBe(chain.requests.length - 1);
    expect(longest(chain.sent())).toBeLessThanOrEqual(BOUND);
  });
});

describe('looking back', () => {
  it('finds results, arguments and messages of this conversation, and of no other', async () => {
    const memory = new InMemoryMemory();
    const args = { of: 'SKU-4471', note: `${'pad '.repeat(300)}Zanzibar` };
    const first = start(function* () {
      yield call('cut', args, 'first');
      yield call('read', { of: '東京の天気' }, 'second');
      return 'The refund was sent.';
    });
    await new Brain({ chain: first, memory }).run('My kettle leaks.', { conversationId: 'c' });
    await talk(
      start(() => reading(3)),
      memory,
      0,
      15,
    );

    const found = [];
    const searching = start(function* () {
      for (const query of ['sku-4471', 'Zanzibar', '東京 天気', 'kettles', 'refunds', '((*']) {
        const [id] = yield* searchIds(query);
        found.push(id && (yield* readWhole(id)));
      }
      found.push(yield* readWhole('first:arguments'));
    });
    const brain = new Brain({ chain: searching, memory });
    await brain.run('Look.', { conversationId: 'c' });
    expect(found.splice(0)).toEqual([
      page('SKU-4471'),
      page('SKU-4471'),
      page('東京の天気'),
      'My kettle leaks.',
      'The refund was sent.',
      undefined,
      JSON.stringify(args),
    ]);
    await brain.run('Look.', { conversationId: 'other' });
    expect(found.slice(0, -1).filter(Boolean)).toEqual([]);
  });

  it('reaches the turns that maxRecallChars leaves out, though their call ids came again', async () => {
    let turn = 0;
    const found = [];
    const chain = start(function* () {
      yield call('read', { of: `topic${++turn}` }, 'same');
      if (turn < 6) return;
      const [id] = yield* searchIds('topic1');
      found.push(yield* readWhole(id), yield* readWhole(`${id}:arguments`));
    });
    const brain = new Brain({ chain, maxRecallChars: 10 });
    while (turn < 6) await brain.run('Go on.', { conversationId: 'c' });
    expect(found).toEqual([page('topic1'), '{"of":"topic1"}']);
  });

  it('shows a message that joined a turn after room was made', async () => {
    const chain = start(() => reading(12));
    const brain = new Brain({ chain });
    const event = { id: 'event', role: 'system', content: 'The parcel came.', createdAt: 0 };
    await brain.run('Go.', { conversationId: 'c' });
    const conversation = await brain.memory.recall('c');
    const { input } = await chain.run('Again.', { conversation });
    await chain.run('Once more.', { conversation: [...conversation, event, input] });
    expect(chain.sent().at(-13)).toContain('The parcel came.');
  });

  it('shows and finds what a tool has redacted as redacted, though it was folded', async () => {
    const redact = tool('redact', (_, { intermediate }) => {
      for (const message of intermediate.context.intermediateMsgs) {
        message.content = message.content.replaceAll('word', 'gone');
      }
    });
    const chain = start(
      function* () {
        yield* reading(20);
        yield call('redact');
        yield call('search_history', { query: 'word' });
      },
      { more: [redact] },
    );
    await chain.run('Go.');
    expect(chain.sent().at(-2)).not.toContain('word ');
    expect(chain.sent().at(-2)).toMatch(/were folded.*gone gone/s);
    expect(lastResult(chain.requests.at(-1))).toMatch(/^Nothing matches/);
  });

  it('bounds a planner and its sub-chains, and offers each tool once', async () => {
    const worker = start(() => reading(6), { name: 'worker' });
    const model = playing(function* () {
      for (let n = 0; n < 10; n++) yield call('worker', { task: 'Read.' });
    });
    const llm = new ChatLLM({ model, maxContextChars: BOUND });
    const brain = new DCBrain({ llm, chains: [worker] });
    expect((await brain.run('Go.', { conversationId: 'c' })).output).toBe('done');
    expect(longest([...worker.sent(), ...model.requests.map(sentText)])).toBeLessThanOrEqual(BOUND);
    expect(model.requests[0].tools.map(({ name }) => name)).toEqual([
      'worker',
      'expand_context',
      'read_result',
      'search_history',
    ]);
  });
});

describe('summarize', () => {
  it('is paid for once, over restarts, and counts in the usage', async () => {
    const summarize = summarizer();
    const chain = start(() => reading(0), { llm: { summarize } });
    const memory = new InMemoryMemory();
    await talk(chain, memory, 0, 60);
    const asked = summarize.requests.map(sentText);
    const questions = asked.join().match(/Question \d+/g);
    expect(questions).toEqual(Array.from(questions, (_, n) => `Question ${n}`));
    expect(questions.length).toBeGreaterThan(40);
    expect(asked[1]).toContain('Summary number 1.');
    expect(chain.sent().at(-1)).toContain(`Summary number ${asked.length}.`);
    expect(breaks(chain.sent())).toBe(asked.length);
    const used = (await memory.recall('c')).map(
      (one) => one.intermediateTrace?.outcome.usage.inputTokens ?? 0,
    );
    expect(used.reduce((a, b) => a + b)).toBe(100 * asked.length);
  });

  it('is shared by parallel chains', async () => {
    const summarize = summarizer();
    const chains = ['a', 'b'].map((name) => start(() => reading(0), { name, llm: { summarize } }));
    await talk(new ParallelChains({ name: 'both', chains }), new InMemoryMemory(), 0, 40);
    const questions = summarize.requests
      .map(sentText)
      .join()
      .match(/Question \d+/g);
    expect(questions).toEqual([...new Set(questions)]);
  });

  it('stays within the bound, however much it writes, and within the budget', async () => {
    const summarize = summarizer(() => 'long '.repeat(9000));
    const tools = new ToolRegistry({ logger: { warn() {}, error() {} } }).register(TOOLS);
    const chain = start(() => reading(99), { tools, llm: { summarize }, budget: { tokens: 300 } });
    const { error, usage } = await chain.run('Go.');
    expect([error.code, usage.inputTokens]).toEqual(['budget_exceeded', 300]);
    expect(longest([...chain.sent(), ...summarize.requests.map(sentText)])).toBeLessThanOrEqual(
      BOUND,
    );
    expect(chain.sent().at(-1)).toContain('Summary: long long');
  });

  it('gives a warning when it fails, and stops with the run', async () => {
    const logger = { warn: jest.fn(), error: jest.fn() };
    const tools = new ToolRegistry({ logger }).register(TOOLS);
    const failing = { generate: () => Promise.reject(new Error('down')) };
    const chain = start(() => reading(20), { tools, llm: { summarize: failing } });
    expect((await chain.run('Go.')).output).toBe('done');
    expect(logger.warn.mock.calls[0][0]).toMatch(/summary for agent failed/);

    const controller = new AbortController();
    const hanging = { generate: () => (controller.abort(), never()) };
    const stopped = start(() => reading(20), { llm: { summarize: hanging } });
    expect((await stopped.run('Go.', { signal: controller.signal })).state).toBe('aborted');
  });
});

it('stores an outline that adds up to each request, and says what was reduced', async () => {
  const chain = start(() => reading(9));
  const memory = new InMemoryMemory();
  await talk(chain, memory, 0, 12);
  const thinks = (await memory.recall('c')).flatMap(
    (one) => one.intermediateTrace?.outcome.thinks ?? [],
  );
  expect(thinks.map(({ chars }) => chars)).toEqual(chain.sent().map(({ length }) => length));
  const entries = thinks.flatMap(({ sent }) => JSON.parse(sent));
  expect(new Set(entries.map((entry) => entry.reduced ?? entry[4]))).toEqual(
    new Set([undefined, 'stub', 'fold']),
  );
});
