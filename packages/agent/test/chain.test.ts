import { getEventListeners } from 'node:events';
import {
  TemplatePrompt,
  ToolRegistry,
  toolReturn,
  UserInterruptError,
  userMessage,
} from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import {
  allText,
  calls,
  collect,
  deferred,
  expectWellFormed,
  lines,
  never,
  nextTurn,
  registryOf,
  results,
  scripted,
  tool,
} from './helpers';

const echo = tool('echo', ({ text }) => text);

describe('thinking and doing', () => {
  it('runs the calls, thinks again and sums the usage', async () => {
    const usage = { inputTokens: 10, outputTokens: 2, cachedInputTokens: 4 };
    const chain = scripted(
      'c',
      [
        { ...calls(['echo', '{"text":"hi"}', 'x']), usage },
        { text: 'done', usage },
      ],
      { tools: [echo] },
    );
    const result = await chain.run('go');

    expect(result).toMatchObject({ state: 'succeeded', output: 'done', input: { content: 'go' } });
    expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 4, cachedInputTokens: 8 });
    expect(lines(chain.requests[1])).toEqual(['user: go', 'assistant: ', 'tool: hi']);
    expect(chain.requests[0].tools).toEqual([expect.objectContaining({ name: 'echo' })]);
    expect(result.intermediateMsgs.map(({ role }) => role)).toEqual(['assistant', 'tool']);
  });

  it('tells the model what was wrong with a call', async () => {
    const chain = scripted('c', [calls(['ecko'], ['echo', '{"a":']), 'ok'], { tools: [echo] });
    await chain.run('go');
    const [unknown, broken] = chain.requests[1].messages.slice(-2);
    expect(unknown).toMatchObject({ isError: true, content: expect.stringContaining('echo') });
    expect(broken).toMatchObject({ isError: true, content: expect.stringContaining('cut off') });
  });

  it('fails after maxThinkTimes, with every call answered', async () => {
    const chain = scripted('c', Array(3).fill(calls(['echo', { text: 'a' }])), {
      tools: [echo],
      maxThinkTimes: 2,
    });
    const result = await chain.run('go');
    expect(result).toMatchObject({
      state: 'failed',
      error: { message: expect.stringContaining('maxThinkTimes') },
    });
    expect(results(result.intermediateMsgs)).toEqual(['a', 'a']);
  });

  it('thinks 20 times at most by default', async () => {
    const chain = scripted('c', Array(30).fill(calls(['echo', { text: 'a' }])), { tools: [echo] });
    expect((await chain.run('go')).state).toBe('failed');
    expect(chain.requests).toHaveLength(20);
  });

  it("fails with the model's own error, and keeps the work", async () => {
    const error = new Error('overloaded');
    const result = await scripted('c', [calls(['echo', { text: 'a' }]), error], {
      tools: [echo],
    }).run('go');
    expect(result.error).toBe(error);
    expect(results(result.input.intermediateTrace.records)).toEqual(['a']);
  });

  it.each([undefined, 'text', { text: 5 }, { toolCalls: {} }])(
    'fails on the reply %j',
    async (reply) => {
      const chain = new Chain({
        name: 'c',
        llm: new ChatLLM({ model: { generate: async () => reply } }),
      });
      expect((await chain.run('go')).error.message).toContain('A model must resolve to');
    },
  );

  it('never runs a call from a reply that was cut off or refused', async () => {
    const run = jest.fn();
    const cutOff = { ...calls(['act']), finish: 'length' };
    const chain = scripted('c', [cutOff, { ...cutOff, finish: 'refused' }], {
      tools: [tool('act', run)],
    });
    const result = await chain.run('go');
    expect(run).not.toHaveBeenCalled();
    expect(allText(chain.requests[1])).toContain('cut off');
    expect(result.error.message).toContain('refused');
    expectWellFormed({ messages: result.intermediateMsgs });
  });

  it('marks an answer that was cut off, and fails if there is none', async () => {
    const partial = await scripted('c', [{ text: 'Half', finish: 'length' }]).run('go');
    expect(partial).toMatchObject({ state: 'succeeded', output: 'Half', truncated: true });
    expect((await scripted('c', [{ finish: 'length' }]).run('go')).state).toBe('failed');
  });

  it('keeps both results when a model reuses or omits ids, the same way each time', async () => {
    const step = (text) => calls(['echo', { text }, 'call_0'], ['echo', { text: `${text}!` }]);
    const idsOfRun = async () => {
      const chain = scripted('c', [step('a'), step('b'), 'ok'], { tools: [echo] });
      await chain.run('go');
      expectWellFormed(chain.requests[2]);
      expect(results(chain.requests[2].messages)).toEqual(['a', 'a!', 'b', 'b!']);
      return chain.requests[2].messages.map((message) => message.toolCallId);
    };
    expect(await idsOfRun()).toEqual(await idsOfRun());
  });

  it('mends a conversation that is not well formed, without changing it', async () => {
    const asked = (id, ...ids) => ({
      id,
      role: 'assistant',
      content: '',
      createdAt: 0,
      toolCalls: ids.map((one) => ({ id: one, name: 'f', arguments: '{}' })),
    });
    const result = (toolCallId, content) => ({
      id: content,
      role: 'tool',
      toolCallId,
      content,
      createdAt: 0,
    });
    const conversation = [
      result('gone', 'orphan'),
      asked('1', 'x', 'y', 'x'),
      result('y', 'Y'),
      userMessage('between'),
      result('x', 'X1'),
      result('x', 'X2'),
      asked('2', 'x'),
    ];
    const before = JSON.stringify(conversation);
    const chain = scripted('c', ['ok']);
    await chain.run('go', { conversation });
    expectWellFormed(chain.requests[0]);
    expect(results(chain.requests[0].messages)).toEqual([
      'X1',
      'Y',
      'X2',
      expect.stringContaining('unknown'),
    ]);
    expect(JSON.stringify(conversation)).toBe(before);
  });

  it('passes images and provider data back', async () => {
    const image = { type: 'image', mediaType: 'image/png', data: 'AA==' };
    const shot = tool('shot', () => toolReturn({ resultForLlm: 'see', images: [image] }));
    const chain = scripted('c', [{ ...calls(['shot']), providerData: { sig: 1 } }, 'ok'], {
      tools: [shot],
    });
    await chain.run('go');
    expect(chain.requests[1].messages.slice(1)).toMatchObject([
      { providerData: { sig: 1 } },
      { content: [{ text: 'see' }, image] },
    ]);
  });

  it('picks tools from deps, and follows a change of the registry', async () => {
    const registry = registryOf(
      echo,
      tool('lock', () => void registry.disable('echo')),
      tool('admin', () => 1),
    );
    const chain = scripted('c', [calls(['lock']), calls(['echo'], ['admin']), 'ok'], {
      tools: (deps) => registry.select(deps.allowed),
    });
    await chain.run('go', { deps: { allowed: ['echo', 'lock'] } });
    expect(chain.requests.map(({ tools }) => tools.map(({ name }) => name).join())).toEqual([
      'echo,lock',
      'lock',
      'lock',
    ]);
    expect(results(chain.requests[2].messages).slice(1)).toEqual(
      Array(2).fill(expect.stringContaining('no tool named')),
    );
  });

  it('keeps a batch under the limit, with results in order', async () => {
    let running = 0;
    let most = 0;
    const slow = tool('slow', async ({ n }) => {
      most = Math.max(most, ++running);
      for (let turns = 5 - n; turns > 0; turns--) await nextTurn();
      running--;
      return n;
    });
    const tools = new ToolRegistry({ limits: { maxConcurrency: 2 } }).register(slow);
    const chain = scripted('c', [calls(...[0, 1, 2, 3].map((n) => ['slow', { n }])), 'ok'], {
      tools,
    });
    expect(results((await chain.run('go')).intermediateMsgs)).toEqual(['0', '1', '2', '3']);
    expect(most).toBe(2);
  });

  it('refuses bad arguments clearly', async () => {
    const llm = new ChatLLM({ model: scriptedModel([]) });
    expect(() => new Chain({ llm })).toThrow('needs a name');
    expect(() => new Chain({ name: 'c', llm: scriptedModel([]) })).toThrow('ChatLLM');
    expect(() => new Chain({ name: 'c', llm, tools: [echo] })).toThrow('ToolRegistry');
    expect(() => new Chain({ name: 'c', llm, maxThinkTimes: 0 })).toThrow('maxThinkTimes');
    expect(() => new ChatLLM({ model: llm.model, prompts: { system_prompt: 'x' } })).toThrow(
      'system_msg_prompt',
    );
    expect(() => new ChatLLM({ model: llm.model, layout: 'other' })).toThrow('append-only');
    await expect(new Chain({ name: 'c', llm }).run(42)).rejects.toThrow('userMessage');
  });
});

describe('context', () => {
  it('gives a tool the live state of its run', async () => {
    const seen = [];
    const look = tool('look', (_, { intermediate, currentToolCallId, reason, deps }) => {
      const { context, thinkTimes, currentToolOutput } = intermediate;
      const outputs = currentToolOutput.map(({ origin }) => origin);
      seen.push([
        context.currentInput.content,
        context.conversation.length,
        context.intermediateMsgs.length,
        thinkTimes,
        outputs,
        currentToolCallId,
        reason,
        deps,
      ]);
      return thinkTimes;
    });
    const chain = scripted(
      'c',
      [calls(['look', { toolcall_reason: 'why' }, 'a']), calls(['look', {}, 'b']), 'ok'],
      { tools: [look] },
    );
    await chain.run('go', { conversation: [userMessage('earlier')], deps: 'secret' });
    expect(seen).toEqual([
      ['go', 1, 1, 1, [], 'a', 'why', 'secret'],
      ['go', 1, 3, 2, [1], 'b', undefined, 'secret'],
    ]);
    expect(JSON.stringify(chain.requests)).not.toContain('secret');
  });

  it('shows a change to the live objects in the next prompt', async () => {
    let context;
    const grab = tool('grab', (_, ctx) => void (context = ctx.intermediate.context));
    const edit = tool('edit', () => {
      context.currentInput.content = 'new input';
      context.conversation[0].content = 'new past';
      context.intermediateMsgs.splice(2, 2);
      context.intermediateMsgs[1].content = 'redacted';
      context.intermediateMsgs.push(userMessage('aside'));
      return 'edited';
    });
    const chain = scripted(
      'c',
      [calls(['echo', { text: 'private' }]), calls(['grab']), calls(['edit']), 'ok'],
      { tools: [echo, grab, edit] },
    );
    await chain.run('go', { conversation: [userMessage('past')] });
    expect(lines(chain.requests[3])).toEqual([
      'user: new past',
      'user: new input',
      'assistant: ',
      'tool: redacted',
      'assistant: ',
      'tool: edited',
      'user: aside',
    ]);
  });

  it('gives each request its own list, even one that is read late', async () => {
    const requests = [];
    const generate = async (request) =>
      requests.push(request) < 3 ? calls(['echo', { text: 'a' }]) : { text: 'ok' };
    await new Chain({
      name: 'c',
      llm: new ChatLLM({ model: { generate } }),
      tools: registryOf(echo),
    }).run('go');
    expect(requests.map(({ messages }) => messages.length)).toEqual([1, 3, 5]);
  });

  it('does not read the conversation again at each step', async () => {
    const readsWith = async (steps) => {
      let reads = 0;
      const earlier = { id: 'a', role: 'assistant', content: 'old', createdAt: 0 };
      const watched = new Proxy(earlier, { get: (target, key) => (reads++, target[key]) });
      let left = steps;
      const generate = async () => (left-- > 0 ? calls(['echo', { text: 'a' }]) : { text: 'ok' });
      await new Chain({
        name: 'c',
        llm: new ChatLLM({ model: { generate } }),
        tools: registryOf(echo),
      }).run('go', { conversation: [watched] });
      return reads;
    };
    expect(await readsWith(15)).toBe(await readsWith(1));
  });
});

describe('prompts', () => {
  const POSITIONS = [
    'system_msg_prompt',
    'before_input_msg_prompt',
    'after_input_msg_prompt',
    'after_intermediate_msg_prompt',
  ];
  const writer = (name, position, formatToPrompt) =>
    tool(name, () => 'ran', { promptPosition: [position, null], formatToPrompt });

  it("puts the four positions in order, the application's text before the tools'", async () => {
    const tools = POSITIONS.map((position, n) =>
      writer(`t${n}`, position, (ctx) => `tool ${n} sees ${ctx.intermediateMsgs.length}`),
    );
    const prompts = {
      ...Object.fromEntries(POSITIONS.map((position, n) => [position, `app ${n}`])),
      reformat_input_prompt: 'Q: {input}',
    };
    const chain = scripted('c', [calls(['t0']), 'ok'], { tools, llm: { prompts } });
    const result = await chain.run('$& {input}', { conversation: [userMessage('past')] });
    expect(lines(chain.requests[1])).toEqual([
      'system: app 0\n\ntool 0 sees 2',
      'user: past',
      'system: app 1\n\ntool 1 sees 2',
      'user: Q: $& {input}',
      'system: app 2\n\ntool 2 sees 2',
      'assistant: ',
      'tool: ran',
      'system: app 3\n\ntool 3 sees 2',
    ]);
    expect(JSON.stringify(result)).not.toMatch(/sees|Q:/);
  });

  it.each([
    ['text with no placeholder', 'Be brief.', 'Be brief.\n\nhi'],
    ['a function', (ctx) => `${ctx.deps} asks ${ctx.currentInput.content}`, 'Ann asks hi'],
    [
      'a template',
      new TemplatePrompt({ templates: { default: 'Q {input}', de: 'F {input}' } }),
      'F hi',
    ],
  ])('reformats the input with %s', async (_, prompt, expected) => {
    const chain = scripted('c', ['ok'], { llm: { prompts: { reformat_input_prompt: prompt } } });
    await chain.run('hi', { deps: 'Ann', locale: 'de-AT' });
    expect(lines(chain.requests[0])).toEqual([`user: ${expected}`]);
  });

  it('fails on a prompt that breaks the protocol', async () => {
    const chain = scripted('c', ['ok'], { tools: [writer('t', POSITIONS[0], async () => 'late')] });
    expect(await chain.run('go')).toMatchObject({
      state: 'failed',
      error: { protocol: 'tool_format_to_prompt' },
    });
  });
});

describe('abort', () => {
  it('ends at once in the middle of a batch, whatever the tool does', async () => {
    const controller = new AbortController();
    const stuck = tool('stuck', () =>
      nextTurn()
        .then(() => controller.abort())
        .then(never),
    );
    const chain = scripted('c', [calls(['echo', { text: 'done' }], ['stuck'])], {
      tools: [echo, stuck],
    });
    const result = await chain.run('go', { signal: controller.signal });
    expect(result.state).toBe('aborted');
    expect(results(result.intermediateMsgs)).toEqual([
      'done',
      expect.stringContaining('outcome is unknown'),
    ]);
  });

  it('ends while a model ignores its signal, and never starts if already aborted', async () => {
    const controller = new AbortController();
    const chain = scripted('c', [() => (controller.abort(), never())]);
    expect((await chain.run('go', { signal: controller.signal })).state).toBe('aborted');
    expect((await chain.run('go', { signal: controller.signal })).state).toBe('aborted');
    expect(chain.requests).toHaveLength(1);
  });

  it("ends on an interrupt, and aborts the call's siblings", async () => {
    let signal;
    const stuck = tool('stuck', (_, ctx) => ((signal = ctx.signal), never()));
    const stop = tool('stop', () => Promise.reject(new UserInterruptError()));
    const result = await scripted('c', [calls(['stuck'], ['stop'])], { tools: [stuck, stop] }).run(
      'go',
    );
    expect([result.state, signal.aborted]).toEqual(['aborted', true]);
  });

  it("leaves no listener on the caller's signal", async () => {
    const { signal } = new AbortController();
    await collect(
      scripted('c', [calls(['echo']), 'ok'], { tools: [echo] }).stream('go', { signal }),
    );
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('stream', () => {
  const count = tool('count', async function* () {
    yield 1;
    return 2n;
  });

  it('yields the run as JSON events', async () => {
    const inPieces = ({ onText }) => (onText('a'), onText('b'), { finish: 'stop' });
    const stream = scripted('c', [{ text: 'Hm', ...calls(['count', {}, 'x']) }, inPieces], {
      tools: [count],
    }).stream('go', { deps: 'secret' });
    const events = await collect(stream);
    expect(events.map(({ type, text }) => [type, text])).toEqual([
      ['text_delta', 'Hm'],
      ['tool_call', undefined],
      ['tool_progress', '1'],
      ['tool_result', '2'],
      ['text_delta', 'a'],
      ['text_delta', 'b'],
      ['done', undefined],
    ]);
    expect(JSON.parse(JSON.stringify(events))).toEqual(events);
    expect(new Set(events.map(({ chainName, spanId }) => `${chainName} ${spanId}`))).toEqual(
      new Set([expect.stringMatching(/^c [\da-f]{16}$/)]),
    );
    expect(stream.result.state).toBe('succeeded');
  });

  it('sends the whole text of a model that does not stream, and an error as its message', async () => {
    const chainOn = (generate) =>
      new Chain({ name: 'c', llm: new ChatLLM({ model: { generate } }) });
    expect((await collect(chainOn(async () => ({ text: 'all' })).stream('go')))[0].text).toBe(
      'all',
    );
    expect(
      await collect(chainOn(() => Promise.reject(new Error('down'))).stream('go')),
    ).toMatchObject([{ type: 'done', state: 'failed', error: 'down' }]);
  });

  it('aborts the run when the reader leaves, even during a read', async () => {
    const started = deferred();
    const stuck = tool('stuck', (_, { signal }) => (started.resolve(signal), never()));
    const stream = scripted('c', [calls(['stuck'])], { tools: [stuck] }).stream('go');
    await stream.next();
    void stream.next();
    const signal = await started.promise;
    await stream.return();
    expect([signal.aborted, stream.result.state]).toEqual([true, 'aborted']);
  });

  it('does not run a call that the reader left at', async () => {
    const run = jest.fn();
    for await (const event of scripted('c', [calls(['act'])], { tools: [tool('act', run)] }).stream(
      'go',
    )) {
      if (event.type === 'tool_call') break;
    }
    expect(run).not.toHaveBeenCalled();
  });
});

describe('odd replies', () => {
  const chainOn = (...replies) => {
    const generate = async () => replies.shift() ?? { text: 'ok' };
    return new Chain({
      name: 'c',
      llm: new ChatLLM({ model: { generate } }),
      tools: registryOf(echo),
    });
  };

  it('takes a finish of null as stop, and fails on one that it does not know', async () => {
    const reply = calls(['echo', { text: 'ran' }]);
    expect(results((await chainOn({ ...reply, finish: null }).run('go')).intermediateMsgs)).toEqual(
      ['ran'],
    );
    expect(await chainOn({ ...reply, finish: 'max_tokens' }).run('go')).toMatchObject({
      state: 'failed',
      intermediateMsgs: [],
    });
  });

  it('refuses arguments that are cyclic, too deep or not JSON, and can still be stored', async () => {
    const cyclic = {};
    cyclic.self = cyclic;
    const deep = Array.from({ length: 20_000 }).reduce((inner) => ({ inner }), {});
    const result = await chainOn(
      calls(['echo', cyclic], ['echo', deep], ['echo', { text: 1n }]),
    ).run('go');
    expect(
      JSON.parse(JSON.stringify(result)).intermediateMsgs.map(({ isError }) => isError),
    ).toEqual([undefined, true, true, true]);
  });
});
