import { createIntermediate, userMessage } from 'toolwright';
import {
  ExpandContextTool,
  ReadResultTool,
  traceExpandLastNChars,
  traceGetSpanRecords,
  traceGetTreeSummary,
} from 'toolwright/agent';
import { callTool } from 'toolwright/testing';
import {
  allText,
  calls,
  exchange,
  expectWellFormed,
  headerOf,
  lines,
  metaOf,
  results,
  scripted,
  textOf,
  tool,
} from './helpers';

const echo = tool('echo', ({ text }) => text);

function traced(records, view = {}, text = 'task') {
  const message = userMessage(text);
  message.intermediateTrace.records = records;
  Object.assign(message.intermediateTrace.view, view);
  return message;
}

async function requestFor(input, llm = {}, conversation = []) {
  const chain = scripted('c', ['ok'], { llm });
  await chain.run(input, { conversation });
  expectWellFormed(chain.requests[0]);
  return chain.requests[0];
}

const charsOf = (messages) =>
  messages.reduce(
    (sum, message) =>
      sum +
      textOf(message).length +
      (message.toolCalls ?? []).reduce(
        (n, call) => n + call.name.length + call.arguments.length,
        0,
      ),
    0,
  );

describe('collecting', () => {
  it('starts empty, with the default view', () => {
    expect(userMessage('a').intermediateTrace).toEqual({
      records: [],
      view: { mode: 'tail', chars: 2000, spanIds: [] },
    });
  });

  it('appends tagged copies of the exchanges, without the answer', async () => {
    const { input, intermediateMsgs } = await scripted(
      'worker',
      [calls(['echo', { text: 'a' }]), 'answer'],
      { tools: [echo] },
    ).run('go');
    const { records } = input.intermediateTrace;
    const meta = {
      span_id: expect.stringMatching(/^[\da-f]{16}$/),
      parent_span_id: null,
      chain_name: 'worker',
      state: 'succeeded',
    };
    expect(records.map(metaOf)).toEqual([meta, meta]);
    records[0].toolCalls[0].arguments.text = 'changed';
    expect(intermediateMsgs[0]).toMatchObject({ toolCalls: [{ arguments: { text: 'a' } }] });
    expect(intermediateMsgs[0].additionalKwargs).toBeUndefined();
  });

  it('keeps appending when a message is run twice, and never shows a record twice', async () => {
    const chain = scripted(
      'c',
      [calls(['echo', { text: 'one' }, 'x']), 'ok', calls(['echo', { text: 'two' }, 'x']), 'ok'],
      { tools: [echo] },
    );
    const input = userMessage('go');
    await chain.run(input);
    await chain.run(input);
    expect(results(input.intermediateTrace.records)).toEqual(['one', 'two']);
    expect(chain.requests.map(({ messages }) => results(messages))).toEqual([
      [],
      ['one'],
      ['one'],
      ['one', 'two'],
    ]);
    chain.requests.forEach(expectWellFormed);
  });

  it('takes an input that is not a user message, or that has no trace', async () => {
    const run = (role) =>
      scripted('c', [calls(['echo']), 'ok'], { tools: [echo] }).run({
        id: 'm',
        role,
        content: 'go',
        createdAt: 0,
      });
    expect(await run('system')).toMatchObject({
      state: 'succeeded',
      input: expect.not.objectContaining({ intermediateTrace: expect.anything() }),
    });
    expect((await run('user')).input.intermediateTrace.records).toHaveLength(2);
  });
});

describe('reading', () => {
  it('draws parents before children, and otherwise in time order', () => {
    const records = [
      ...exchange('late', 'x', { parent: 'root', at: 9 }),
      ...exchange('early', 'x'.repeat(2600), { parent: 'root', at: 5, name: 'invoices' }),
      ...exchange('orphan', 'x', { parent: 'has-no-records', at: 7 }),
      ...exchange('root', 'x', { at: 1 }),
    ];
    expect(traceGetTreeSummary(records).split('\n')).toEqual([
      '[depth=0] root (span=root, 2 msgs, 4 chars)',
      '[depth=1]   invoices (span=early, 2 msgs, 2.6k chars)',
      '[depth=1]   late (span=late, 2 msgs, 4 chars)',
      '[depth=0] orphan (span=orphan, 2 msgs, 4 chars)',
    ]);
    expect(traceGetSpanRecords(records, 'early')).toEqual(records.slice(2, 4));
    expect(traceGetSpanRecords(records, 'other')).toEqual([]);
  });

  it('overshoots to finish an exchange, and never cuts between parallel results', () => {
    const [asked, first] = exchange('s', 'a'.repeat(60));
    asked.toolCalls.push({ id: 'second', name: 'f', arguments: '{}' });
    const records = [...exchange('s', 'old'), asked, first, { ...first, toolCallId: 'second' }];
    expect(traceExpandLastNChars(records, 70)).toEqual(records.slice(2));
  });

  it.each([
    [
      'result',
      (records) => (records[1].content = `HEAD${'😀'.repeat(9000)}TAIL`),
      /HEAD.*read_result.*TAIL/s,
    ],
    [
      'argument',
      (records) => (records[0].toolCalls[0].arguments = JSON.stringify({ a: '"'.repeat(9000) })),
      /omitted/,
    ],
  ])('shortens a long %s to twice the tail, in the view only', (_, enlarge, note) => {
    const records = exchange('s', 'x');
    enlarge(records);
    const before = JSON.stringify(records);
    const shown = traceExpandLastNChars(records, 500);
    expect(charsOf(shown)).toBeLessThanOrEqual(1000);
    expect(JSON.stringify(shown)).toMatch(note);
    expect(shown[1].content.isWellFormed()).toBe(true);
    expect(JSON.parse(shown[0].toolCalls[0].arguments)).toEqual(expect.any(Object));
    expect(JSON.stringify(records)).toBe(before);
  });

  it.each([0, -5, NaN])('shows nothing for a tail of %d', (chars) => {
    expect(traceExpandLastNChars(exchange('s', 'x'), chars)).toEqual([]);
  });

  it('survives malformed tags, parent cycles and a very deep tree', async () => {
    const retag = (tag) =>
      exchange('s', 'x').map((record) => ({ ...record, additionalKwargs: { __trace_meta: tag } }));
    const records = [
      ...['{', 'null', '{"span_id":5}', 7, undefined].flatMap(retag),
      ...exchange('a', 'x', { parent: 'b' }),
      ...exchange('b', 'x', { parent: 'a' }),
      ...exchange('self', 'x', { parent: 'self', name: 'two\nlines' }),
    ];
    expect(
      traceGetTreeSummary(records)
        .replace(/, \d+ chars/g, '')
        .split('\n'),
    ).toEqual([
      '[depth=0] (untagged) (span=unknown, 10 msgs)',
      '[depth=0] a (span=a, 2 msgs)',
      '[depth=1]   b (span=b, 2 msgs)',
      '[depth=0] two lines (span=self, 2 msgs)',
    ]);
    expect(results((await requestFor(traced(records))).messages)).toHaveLength(8);

    const deep = Array.from({ length: 20_000 }, (_, n) =>
      exchange(`s${n}`, 'x', { parent: `s${n - 1}` }),
    ).flat();
    expect(traceGetTreeSummary(deep)).toContain('[depth=19999]');
  });
});

describe('injecting', () => {
  const twoSpans = () => [...exchange('a', 'A'.repeat(3000)), ...exchange('b', 'B'.repeat(3000))];

  it('follows each user message with its own trace, under its own view', async () => {
    const earlier = traced(twoSpans(), { mode: 'span', spanIds: ['a', 'gone'] }, 'first');
    earlier.intermediateTrace.records[0].providerData = { signature: 'opaque' };
    const answer = { id: 'answer', role: 'assistant', content: 'done', createdAt: 0 };
    const request = await requestFor(traced(twoSpans(), {}, 'second'), {}, [earlier, answer]);
    expect(lines(request).map((line) => line.slice(0, 12))).toEqual([
      'user: first',
      'system: Work',
      'assistant: ',
      'tool: AAAAAA',
      'assistant: d',
      'user: second',
      'system: Work',
      'assistant: ',
      'tool: BBBBBB',
    ]);
    expect(request.messages[1].content).toMatch(
      new RegExp(`${earlier.id}: 3003 of 6006 .*span=a.*span=b`, 's'),
    );
    expect(JSON.stringify(request)).not.toContain('opaque');
  });

  it('shows everything under all, and no header for an empty selection', async () => {
    expect(results((await requestFor(traced(twoSpans(), { mode: 'all' }))).messages)).toHaveLength(
      2,
    );
    expect(lines(await requestFor(traced(twoSpans(), { mode: 'span' })))).toEqual(['user: task']);
  });

  it('sends the plain conversation with injectTrace: false', async () => {
    const request = await requestFor(traced(twoSpans()), { injectTrace: false }, [
      traced(twoSpans(), {}, 'earlier'),
    ]);
    expect(lines(request)).toEqual(['user: earlier', 'user: task']);
    expect(JSON.stringify(request)).not.toContain('BBB');
  });

  it('spends maxTraceChars on the newest first', async () => {
    const request = await requestFor(traced(twoSpans(), { mode: 'all' }), { maxTraceChars: 4500 }, [
      traced(exchange('old', 'OLD')),
    ]);
    expect(results(request.messages)).toEqual([
      expect.stringContaining('omitted'),
      'B'.repeat(3000),
    ]);
    expect(charsOf(request.messages.filter(({ role }) => role !== 'user'))).toBeLessThanOrEqual(
      4500,
    );
  });

  it.each(['tail', 'span', 'all'])(
    'bounds 100,000 records under %s, and reads them only once',
    async (mode) => {
      let reads = 0;
      const plain = Array.from({ length: 50_000 }, (_, n) =>
        exchange(`s${n % 10_000}`, 'x'.repeat(400)),
      ).flat();
      const records = new Proxy(plain, { get: (target, key) => (reads++, target[key]) });
      const spanIds = Array.from({ length: 10_000 }, (_, n) => `s${n}`);
      const readsAt = [];
      const step = (reply) => () => (readsAt.push(reads), reply);
      const expand = step(
        calls(['expand_context', mode === 'span' ? { span_ids: ['s1'] } : { chars: 1e12 }]),
      );
      const chain = scripted('c', [expand, expand, step('ok')], { tools: [ExpandContextTool] });
      await chain.run(traced(records, { mode, spanIds }));

      for (const request of chain.requests) {
        const traceText = request.messages.filter(
          (message) => message.additionalKwargs?.__trace_meta || message.role === 'system',
        );
        expect(charsOf(traceText)).toBeLessThanOrEqual(100_000);
        expect(headerOf(request).content).toMatch(/\d+ earlier spans are not listed/);
      }
      expect(results(chain.requests[2].messages).length).toBeGreaterThan(200);
      expect(readsAt[2] - readsAt[0]).toBeLessThan(100);
    },
  );
});

describe('expand_context', () => {
  const setUp = () => {
    const earlier = traced(exchange('old', 'x'));
    const input = traced([...exchange('a', 'x'), ...exchange('b', 'x')]);
    const intermediate = createIntermediate({ input, conversation: [earlier] });
    const expand = async (args) =>
      (await callTool(ExpandContextTool, args, { intermediate })).resultForLlm;
    return { earlier, input, expand, view: input.intermediateTrace.view };
  };

  it('widens the view with each call', async () => {
    const { expand, view } = setUp();
    await expand({});
    await expand({ mode: 'span', span_ids: ['a'] });
    await expand({ span_ids: ['b', 'a'] });
    expect(view).toEqual({ mode: 'span', chars: 4000, spanIds: ['a', 'b'] });
    await expand({ chars: 500 });
    expect(view).toEqual({ mode: 'tail', chars: 4500, spanIds: ['a', 'b'] });
    await expand({ chars: 1e300 });
    expect(Number.isSafeInteger(view.chars)).toBe(true);
  });

  it('reaches an earlier turn by its id or by its span', async () => {
    const { expand, earlier, view } = setUp();
    await expand({ message_id: earlier.id, chars: 1 });
    await expand({ span_ids: ['old'] });
    expect(earlier.intermediateTrace.view).toEqual({ mode: 'span', chars: 2001, spanIds: ['old'] });
    expect(view.chars).toBe(2000);
  });

  it.each([
    [{ span_ids: ['a', 'nope'] }, '"nope" is unknown'],
    [{ span_ids: ['a', 'old'] }, 'one message at a time'],
    [{ mode: 'span' }, 'Give span_ids'],
    [{ message_id: traced(exchange('other', 'x')).id }, 'no records'],
    [{ chars: -1 }, '/chars'],
    [{ mode: 'all' }, '/mode'],
  ])('answers %j and changes nothing', async (args, answer) => {
    const { expand, input, earlier } = setUp();
    const before = JSON.stringify([input, earlier]);
    expect(await expand(args)).toContain(answer);
    expect(JSON.stringify([input, earlier])).toBe(before);
  });

  it('says so with no context or no records', async () => {
    const intermediate = createIntermediate({ input: 'go' });
    expect((await callTool(ExpandContextTool, {})).resultForLlm).toContain('no context');
    expect((await callTool(ExpandContextTool, {}, { intermediate })).resultForLlm).toContain(
      'no records',
    );
  });
});

describe('read_result', () => {
  it('previews a result of 1 MB and pages through the rest, in this turn and a later one', async () => {
    const whole = Array.from({ length: 125_000 }, (_, n) => `${n}😀`.padEnd(8)).join('') + 'x';
    const tools = [tool('dump', () => whole), ReadResultTool];
    let read = '';
    const page = ({ messages }) => {
      const last = textOf(messages.at(-1));
      const [heading = ''] = /^\[Characters .*\n/.exec(last) ?? [];
      if (heading) read += last.slice(heading.length);
      if (heading.includes('the end')) return 'ok';
      return calls([
        'read_result',
        { call_id: 'big', offset: Number(/offset: (\d+)/.exec(heading)?.[1] ?? 0) },
      ]);
    };
    const first = scripted('c', [calls(['dump', {}, 'big']), ...Array(25).fill(page)], {
      tools,
      maxThinkTimes: 30,
    });
    const { input } = await first.run('go');
    expect(JSON.stringify(first.requests[1].messages).length).toBeLessThan(101_000);
    expect(allText(first.requests[1])).toContain('read_result({"call_id":"big"');
    expect(read === whole).toBe(true);

    const later = scripted(
      'c',
      [
        calls(
          ['read_result', { call_id: 'big', offset: 999_992 }],
          ['read_result', { call_id: 'big', offset: 2e6 }],
          ['read_result', { call_id: 'no' }],
        ),
        'ok',
      ],
      { tools },
    );
    const { intermediateMsgs } = await later.run('again', { conversation: [input] });
    expect(results(intermediateMsgs)).toEqual([
      expect.stringMatching(/\n124999😀x$/),
      expect.stringContaining('past the end'),
      expect.stringContaining('No call'),
    ]);
  });
});

describe('an expansion that the budget or the chain would hide', () => {
  it('goes ahead of newer turns that nobody asked for', async () => {
    const conversation = Array.from({ length: 30 }, (_, n) =>
      traced(exchange(`s${n}`, `turn ${n} `.repeat(800))),
    );
    const chain = scripted(
      'c',
      [calls(['expand_context', { message_id: conversation[0].id }]), 'ok'],
      { tools: [ExpandContextTool] },
    );
    await chain.run('go', { conversation });
    expect(chain.requests.map((request) => allText(request).includes('turn 0 '))).toEqual([
      false,
      true,
    ]);
  });

  it('is not claimed in a chain that shows no traces', async () => {
    const chain = scripted('c', [calls(['expand_context']), 'ok'], {
      tools: [ExpandContextTool],
      llm: { injectTrace: false },
    });
    const { intermediateMsgs } = await chain.run(traced(exchange('s', 'x')));
    expect(results(intermediateMsgs)).toEqual([expect.stringContaining('not shown in this chain')]);
  });
});
