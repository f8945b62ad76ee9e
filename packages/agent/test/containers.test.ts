import { UserInterruptError, userMessage } from 'toolwright';
import {
  Chain,
  ChatLLM,
  DCChains,
  ExpandContextTool,
  ParallelChains,
  SeqChains,
  traceGetTreeSummary,
} from 'toolwright/agent';
import {
  allText,
  calls,
  collect,
  deferred,
  expectWellFormed,
  lines,
  metaOf,
  never,
  nextTurn,
  registryOf,
  results,
  scripted,
  spanIdOf,
  tool,
} from './helpers';

const echo = tool('echo', ({ text }) => text);
const usage = { inputTokens: 1, outputTokens: 1 };
const worker = (name, options = {}) =>
  scripted(
    name,
    [calls(['echo', { text: `${name} work` }, 'call_0']), { text: `${name} says`, usage }],
    { tools: [echo], ...options },
  );
const planner = (replies, chains, options = {}) =>
  scripted('planner', replies, { Kind: DCChains, chains, ...options });
const treeOf = ({ input }) =>
  traceGetTreeSummary(input.intermediateTrace.records)
    .replace(/ \(span.*/g, '')
    .split('\n');

describe('SeqChains', () => {
  it("gives each child the last one's output and work, unless it is isolated", async () => {
    const chains = [worker('a'), worker('b'), worker('c', { llm: { injectTrace: false } })];
    const result = await new SeqChains({ name: 'seq', chains }).run('go');
    expect(result).toMatchObject({
      state: 'succeeded',
      output: 'c says',
      input: { content: 'go' },
      usage: { inputTokens: 3 },
    });
    expect(lines(chains[1].requests[0])).toEqual([
      'user: a says',
      expect.stringMatching(/^system/),
      'assistant: ',
      'tool: a work',
    ]);
    expect(lines(chains[2].requests[0])).toEqual(['user: b says']);
    expectWellFormed(chains[1].requests[1]);
    expect(treeOf(result)).toEqual(['[depth=0] a', '[depth=0] b', '[depth=0] c']);
  });

  it('stops at the first child that does not succeed', async () => {
    const chains = [worker('a'), scripted('b', [new Error('down')]), worker('c')];
    expect(await new SeqChains({ name: 'seq', chains }).run('go')).toMatchObject({
      state: 'failed',
      error: { message: 'down' },
    });
    expect(chains[2].requests).toEqual([]);
  });

  it('refuses an empty list', () => {
    expect(() => new SeqChains({ name: 'seq', chains: [] })).toThrow('one or more');
  });
});

describe('ParallelChains', () => {
  it('keeps children apart, then merges their exchanges by time, failed ones too', async () => {
    const [began, ended] = [deferred(), deferred()];
    const after = (gate, reply) => () => gate.promise.then(nextTurn).then(() => reply);
    const slow = scripted(
      'slow',
      [
        calls(['echo', { text: 'slow 1' }]),
        after(ended, calls(['echo', { text: 'slow 2' }])),
        'slow says',
      ],
      { tools: [echo] },
    );
    const fast = scripted(
      'fast',
      [
        after(began, calls(['echo', { text: 'fast 1' }])),
        () => (ended.resolve(), new Error('down')),
      ],
      { tools: [echo] },
    );
    began.resolve();
    const result = await new ParallelChains({ name: 'par', chains: [slow, fast] }).run('go');

    expect(result).toMatchObject({
      state: 'failed',
      error: { message: 'down' },
      results: [{ output: 'slow says' }, { state: 'failed' }],
    });
    expect(allText(slow.requests[2])).not.toContain('fast');
    const { records } = result.input.intermediateTrace;
    expect(results(records)).toEqual(['slow 1', 'fast 1', 'slow 2']);
    expect(records.map((record) => metaOf(record).state).join()).toBe(
      'succeeded,succeeded,failed,failed,succeeded,succeeded',
    );
    expectWellFormed({ messages: records });
  });

  it('succeeds if all do, and passes their outputs and work on', async () => {
    const last = worker('last');
    const parallel = new ParallelChains({ name: 'par', chains: [worker('a'), worker('b')] });
    await new SeqChains({ name: 'seq', chains: [worker('first'), parallel, last] }).run('go');
    expect(last.requests[0].messages[0].content).toBe('a says\n\nb says');
    expect(results(last.requests[0].messages)).toEqual(['first work', 'a work', 'b work']);
  });

  it('stops every child on an interrupt in one', async () => {
    const stop = tool('stop', () =>
      nextTurn().then(() => Promise.reject(new UserInterruptError())),
    );
    const chains = [scripted('a', [never]), scripted('b', [calls(['stop'])], { tools: [stop] })];
    expect(await new ParallelChains({ name: 'par', chains }).run('go')).toMatchObject({
      state: 'aborted',
      results: [{ state: 'aborted' }, { state: 'aborted' }],
    });
  });
});

describe('DCChains', () => {
  it('lets B read the 50 KB file that A fetched, after one expand_context', async () => {
    const file = Array.from({ length: 5120 }, (_, n) => `line ${n}`.padEnd(10)).join('');
    const read = jest.fn(() => file);
    const tools = registryOf(
      tool('read_file', (...args) => read(...args)),
      ExpandContextTool,
    );
    const a = scripted('a', [calls(['read_file']), 'fetched'], { tools });
    const b = scripted(
      'b',
      [
        (request) =>
          calls(['expand_context', { mode: 'span', span_ids: [spanIdOf(request, 'a')] }]),
        'reviewed',
      ],
      { tools },
    );
    const boss = planner(
      [calls(['a', { task: 'fetch' }], ['b', { task: 'review' }]), 'ok'],
      [a, b],
    );
    const result = await boss.run('go');

    expect(boss.requests[0].tools).toMatchObject([
      { name: 'a', parameters: { required: ['task'] } },
      { name: 'b' },
    ]);
    expect(b.requests[0].messages[0].content).toBe('review');
    expect(b.requests.map((request) => allText(request).includes(file))).toEqual([false, true]);
    expect(read).toHaveBeenCalledTimes(1);
    expect(results(result.intermediateMsgs)).toEqual(['fetched', 'reviewed']);
    expect(treeOf(result)).toEqual(['[depth=0] planner', '[depth=1]   a', '[depth=1]   b']);
  });

  it('answers a failed child, or a bad task, with an error result', async () => {
    const boss = planner(
      [calls(['a', { task: 'x' }], ['a', {}], ['echo', { text: 'own' }]), 'ok'],
      [scripted('a', [new Error('down')])],
      { tools: [echo] },
    );
    const { state, intermediateMsgs } = await boss.run('go');
    expect([state, ...results(intermediateMsgs)]).toEqual([
      'succeeded',
      'Error: a failed: down',
      expect.stringContaining('/task'),
      'own',
    ]);
  });

  it('counts depth through containers, which have no records', async () => {
    const team = new SeqChains({
      name: 'team',
      chains: [
        new ParallelChains({ name: 'par', chains: [worker('a'), worker('b')] }),
        worker('c'),
      ],
    });
    const result = await planner([calls(['team', { task: 'x' }]), 'ok'], [team]).run('go');
    expect(treeOf(result)).toEqual([
      '[depth=0] planner',
      '[depth=1]   a',
      '[depth=1]   b',
      '[depth=1]   c',
    ]);
    expect(result.usage.inputTokens).toBe(3);
  });

  it('passes additionalKwargs, additionalInfo, deps and the signal down', async () => {
    const controller = new AbortController();
    let seen;
    const look = tool('look', (_, { intermediate, deps, signal }) => {
      controller.abort();
      seen = [
        intermediate.context.currentInput.additionalKwargs,
        intermediate.additionalInfo.get('key'),
        deps,
        signal.aborted,
      ];
      return never();
    });
    const note = tool(
      'note',
      (_, { intermediate }) => void intermediate.additionalInfo.set('key', 'value'),
    );
    const child = scripted('child', [calls(['echo', { text: 'kept' }]), calls(['look'])], {
      tools: [echo, look],
    });
    const boss = planner(
      [calls(['note']), calls(['child', { task: 'x' }], ['child', { task: 'y' }])],
      [child],
      { tools: [note] },
    );
    const input = { ...userMessage('go'), additionalKwargs: { channel: 'web' } };
    const result = await boss.run(input, { deps: 'user', signal: controller.signal });

    expect(seen).toEqual([{ channel: 'web' }, 'value', 'user', true]);
    expect(result.state).toBe('aborted');
    expect(results(input.intermediateTrace.records)[0]).toBe('kept');
    expect(new Set(input.intermediateTrace.records.map((record) => metaOf(record).state))).toEqual(
      new Set(['aborted']),
    );
  });

  it('refuses a sub-chain that has the name of a tool or of another sub-chain', async () => {
    expect(
      (await planner(['ok'], [worker('echo')], { tools: [echo] }).run('go')).error.message,
    ).toContain('both named');
    expect(() => planner([], [worker('a'), worker('a')])).toThrow('both claim');
  });
});

it.each([
  ['SeqChains', () => new SeqChains({ name: 'top', chains: [worker('a'), worker('b')] })],
  ['ParallelChains', () => new ParallelChains({ name: 'top', chains: [worker('a'), worker('b')] })],
  [
    'DCChains',
    () =>
      scripted('top', [calls(['a', { task: 'x' }], ['b', { task: 'y' }]), 'ok'], {
        Kind: DCChains,
        chains: [worker('a'), worker('b')],
      }),
  ],
])('%s streams its children under their own spans, and is done once', async (_, create) => {
  const stream = create().stream('go');
  const events = await collect(stream);
  const spans = new Map(
    stream.result.input.intermediateTrace.records
      .map(metaOf)
      .map((meta) => [meta.chain_name, meta.span_id]),
  );
  expect(
    events.filter(({ toolName, type }) => toolName === 'echo' && type === 'tool_result'),
  ).toMatchObject(
    ['a', 'b'].map((name) => ({ chainName: name, spanId: spans.get(name), text: `${name} work` })),
  );
  expect(events.filter(({ type }) => type === 'done')).toEqual([events.at(-1)]);
  expect(events.at(-1)).toMatchObject({ chainName: 'top', state: 'succeeded' });
});

it('keeps 200 runs over one registry and one chain apart', async () => {
  const remember = tool(
    'remember',
    async (_, { deps, intermediate }) => {
      for (let turns = deps % 7; turns > 0; turns--) await nextTurn();
      intermediate.additionalInfo.set('user', `user-${deps}`);
      return `user-${deps}`;
    },
    {
      promptPosition: ['system_msg_prompt', null],
      formatToPrompt: (ctx) => ctx.additionalInfo.get('user'),
    },
  );
  const generate = async (request) =>
    request.messages.length < 3 ? calls(['remember', {}, 'call_0']) : { text: allText(request) };
  const chain = new Chain({
    name: 'c',
    llm: new ChatLLM({ model: { generate } }),
    tools: registryOf(remember),
  });

  const all = await Promise.all(
    Array.from({ length: 200 }, (_, n) => chain.run(`user-${n}`, { deps: n })),
  );
  all.forEach((result, n) => {
    expect(result.output.match(/user-\d+/g)).toEqual(Array(3).fill(`user-${n}`));
    expect(new Set(JSON.stringify(result).match(/user-\d+/g))).toEqual(new Set([`user-${n}`]));
  });
});

it("does not let a parallel child's expansion change what its sibling sees", async () => {
  const expanded = deferred();
  const expand = (request) => calls(['expand_context', { span_ids: [spanIdOf(request, 'first')] }]);
  const left = scripted('left', [expand, () => (expanded.resolve(), 'ok')], {
    tools: [ExpandContextTool],
  });
  const right = scripted(
    'right',
    [() => expanded.promise.then(() => calls(['expand_context', { chars: 1 }])), 'ok'],
    { tools: [ExpandContextTool] },
  );
  const both = new ParallelChains({ name: 'both', chains: [left, right] });
  const { input } = await new SeqChains({
    name: 'seq',
    chains: [worker('first'), worker('second'), both],
  }).run('go');
  expect(results(left.requests[1].messages)).not.toContain('second work');
  expect(results(right.requests[1].messages)).toContain('second work');
  expect(input.intermediateTrace.view).toEqual({
    mode: 'span',
    chars: 2001,
    spanIds: [expect.any(String)],
  });
});

it("does not hide that a child's answer was cut off", async () => {
  const cut = () => scripted('cut', [{ text: 'Half', finish: 'length' }]);
  for (const Container of [SeqChains, ParallelChains]) {
    expect(
      (await new Container({ name: 'top', chains: [cut(), worker('b')] }).run('go')).truncated,
    ).toBe(true);
  }
  const { intermediateMsgs } = await planner([calls(['cut', { task: 'x' }]), 'ok'], [cut()]).run(
    'go',
  );
  expect(results(intermediateMsgs)).toEqual([expect.stringMatching(/^Half.*cut off/s)]);
});
