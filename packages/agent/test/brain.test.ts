import { userMessage } from 'toolwright';
import { Brain, ChatLLM, DCBrain, ExpandContextTool, InMemoryMemory } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import {
  allText,
  calls,
  deferred,
  expectWellFormed,
  lines,
  never,
  nextTurn,
  results,
  scripted,
  spanIdOf,
  tool,
} from './helpers';

const echo = tool('echo', ({ text }) => text);
const turn = { conversationId: 'a' };

function brainOf(replies, { tools = [echo], ...options } = {}) {
  const chain = scripted('c', replies, { tools });
  return Object.assign(new Brain({ chain, ...options }), { requests: chain.requests });
}

it('recalls each conversation, with its work, and no other', async () => {
  const brain = brainOf([calls(['echo', { text: 'work' }]), 'one', 'other', 'two']);
  await brain.run('first', turn);
  await brain.run('elsewhere', { conversationId: 'b' });
  await brain.run('second', turn);
  expect(lines(brain.requests[2])).toEqual(['user: elsewhere']);
  expect(lines(brain.requests[3])).toEqual([
    'user: first',
    expect.stringMatching(/^system/),
    'assistant: ',
    'tool: work',
    'assistant: one',
    'user: second',
  ]);
});

it('gives deps to its tools, and none of them to its store', async () => {
  const memory = new InMemoryMemory();
  const writes = ['commitMessage', 'updateMessageTrace', 'saveStep'].map((method) =>
    jest.spyOn(memory, method),
  );
  const measure = tool('measure', (_, { deps }) => deps.token.length);
  const brain = brainOf([calls(['measure', {}]), 'done'], { tools: [measure], memory });
  const { intermediateMsgs } = await brain.run('go', { ...turn, deps: { token: 'secret' } });

  expect(results(intermediateMsgs)).toEqual(['6']);
  const written = JSON.stringify(writes.map((write) => write.mock.calls));
  expect(written).toContain('measure');
  expect(written).not.toContain('secret');
});

it('shows the finished calls of an aborted batch in the next turn, and the other as unknown', async () => {
  const controller = new AbortController();
  const stuck = tool('stuck', () =>
    nextTurn()
      .then(() => controller.abort())
      .then(never),
  );
  const brain = brainOf([calls(['echo', { text: 'done' }], ['stuck']), 'ok'], {
    tools: [echo, stuck],
  });
  expect((await brain.run('first', { ...turn, signal: controller.signal })).state).toBe('aborted');
  expect((await brain.run('go on', turn)).state).toBe('succeeded');
  expectWellFormed(brain.requests[1]);
  expect(results(brain.requests[1].messages)).toEqual([
    'done',
    expect.stringContaining('outcome is unknown'),
  ]);
});

it('keeps a reused id and broken arguments usable in later turns', async () => {
  const brain = brainOf([
    calls(['echo', '{"a":', 'call_0']),
    new Error('down'),
    calls(['echo', { text: 'b' }, 'call_0']),
    'ok',
  ]);
  await brain.run('first', turn);
  await brain.run('second', turn);
  expectWellFormed(brain.requests[3]);
  expect(results(brain.requests[3].messages)).toEqual([expect.stringContaining('cut off'), 'b']);
});

it('writes back an earlier trace that was expanded, even when the turn fails', async () => {
  const brain = brainOf(
    [
      calls(['echo', { text: 'x'.repeat(9000) }]),
      'one',
      calls(['expand_context', { chars: 9000 }]),
      new Error('down'),
    ],
    { tools: [echo, ExpandContextTool] },
  );
  await brain.run('first', turn);
  await brain.run('second', turn);
  expect(
    brain.requests.slice(2).map((request) => allText(request).includes('x'.repeat(9000))),
  ).toEqual([false, true]);
  expect(await brain.memory.recall('a')).toMatchObject([
    { intermediateTrace: { view: { chars: 11_000 } } },
    { content: 'one' },
    { intermediateTrace: { records: [{}, {}] } },
  ]);
});

it('has stored the work by the time the reader of a stream has left', async () => {
  const brain = brainOf([calls(['echo', { text: 'work' }]), never]);
  for await (const event of brain.stream('go', turn)) if (event.type === 'tool_result') break;
  expect(results((await brain.memory.recall('a'))[0].intermediateTrace.records)).toEqual(['work']);
});

it('lets runs of one conversation take turns, and a waiting one be aborted', async () => {
  const gate = deferred();
  const brain = brainOf([() => gate.promise, 'two']);
  const controller = new AbortController();
  const runs = [
    brain.run('first', turn),
    brain.run('dropped', { ...turn, signal: controller.signal }),
    brain.run('second', turn),
  ];
  controller.abort();
  expect((await runs[1]).state).toBe('aborted');
  gate.resolve('one');
  await Promise.all(runs);
  expect(lines(brain.requests[1])).toEqual(['user: first', 'assistant: one', 'user: second']);
});

it('keeps the work of a message that is sent again', async () => {
  const brain = brainOf([calls(['echo', { text: 'work' }]), new Error('down'), 'ok']);
  const message = JSON.stringify(userMessage('go'));
  await brain.run(JSON.parse(message), turn);
  await brain.run(JSON.parse(message), turn);
  expect(lines(brain.requests[2])).toEqual([
    'user: go',
    expect.any(String),
    'assistant: ',
    'tool: work',
  ]);
});

it('recalls whole turns up to maxRecallChars', async () => {
  const brain = brainOf(['answer 1', 'answer 2', 'ok'], { maxRecallChars: 25 });
  for (const text of ['question 1', 'question 2', 'last']) await brain.run(text, turn);
  expect(lines(brain.requests[2])).toEqual([
    'user: question 2',
    'assistant: answer 2',
    'user: last',
  ]);
});

it('works on a store of two methods, and warns once of what is lost', async () => {
  const messages = [{ id: 'old', role: 'user', content: 'no trace', createdAt: 0 }];
  const memory = {
    commitMessage: async (_, message) => void messages.push(message),
    recall: async () => [...messages],
  };
  const logger = { warn: jest.fn(), error: jest.fn() };
  const brain = brainOf(['one', 'two'], { memory, logger });
  await Promise.all([brain.run('first', turn), brain.run('second', turn)]);
  expect(lines(brain.requests[1])).toEqual([
    'user: no trace',
    'user: first',
    'assistant: one',
    'user: second',
  ]);
  expect(logger.warn.mock.calls).toEqual([
    [expect.stringMatching(/updateMessageTrace.*saveStep.*lock.*savePause/s)],
  ]);
});

it.each(['', undefined])('refuses the conversation id %j', async (conversationId) => {
  await expect(brainOf([]).run('go', { conversationId })).rejects.toThrow('conversation id');
});

describe('when the store fails', () => {
  const full = new Error('disk full');
  const failingAt = (method, time = 1) => {
    const memory = new InMemoryMemory();
    const original = memory[method].bind(memory);
    let count = 0;
    memory[method] = (...args) => (++count === time ? Promise.reject(full) : original(...args));
    return memory;
  };
  const setUp = (memory) => {
    const run = jest.fn(() => 'ran');
    return {
      run,
      brain: brainOf([calls(['act']), 'ok', 'again'], { tools: [tool('act', run)], memory }),
    };
  };

  it('rejects before anything runs, and lets go of the conversation', async () => {
    const { brain } = setUp(failingAt('commitMessage'));
    await expect(brain.run('go', turn)).rejects.toBe(full);
    expect((await brain.run('go', turn)).state).toBe('succeeded');
  });

  it.each([
    ['the call', failingAt('saveStep', 1), 0],
    ['the result', failingAt('saveStep', 2), 1],
    ['the trace', failingAt('updateMessageTrace'), 1],
  ])('gives the cause when %s cannot be saved, and loses nothing', async (_, memory, runs) => {
    const { brain, run } = setUp(memory);
    expect(await brain.run('go', turn)).toMatchObject({ state: 'failed', error: full });
    expect(run).toHaveBeenCalledTimes(runs);
    await brain.run('next', turn);
    expect(results(brain.requests.at(-1).messages)).toEqual([
      runs ? 'ran' : expect.stringContaining('before this call ran'),
    ]);
  });
});

it('gives the planner and every sub-chain of a DCBrain the tools to look back', async () => {
  const reader = scripted('reader', [calls(['echo', { text: 'x'.repeat(9000) }]), 'read'], {
    tools: [echo, ExpandContextTool],
  });
  const reviewer = scripted('reviewer', [
    (request) => calls(['expand_context', { span_ids: [spanIdOf(request, 'reader')] }]),
    'good',
  ]);
  const model = scriptedModel([
    calls(['reader', { task: 'read' }]),
    'one',
    calls(['reviewer', { task: 'review' }]),
    'two',
  ]);
  const brain = new DCBrain({ llm: new ChatLLM({ model }), chains: [reader, reviewer] });
  await brain.run('first', turn);
  await brain.run('second', turn);
  expect(
    [model, reader, reviewer].map(({ requests }) =>
      requests[0].tools.map(({ name }) => name).join(),
    ),
  ).toEqual([
    'reader,reviewer,expand_context,read_result',
    'echo,expand_context,read_result',
    'expand_context,read_result',
  ]);
  expect(allText(reviewer.requests[1])).toContain('x'.repeat(9000));
});

it('keeps one message object apart in two conversations', async () => {
  const brain = brainOf([calls(['echo', { text: 'private' }]), 'one', 'two']);
  const greeting = userMessage('hi');
  await brain.run(greeting, turn);
  await brain.run(greeting, { conversationId: 'b' });
  expect(lines(brain.requests[2])).toEqual(['user: hi']);
});

it('answers an old message again from where it stood, even outside the window', async () => {
  const brain = brainOf([calls(['echo', { text: 'work' }]), 'one', 'two', 'again'], {
    maxRecallChars: 1,
  });
  const first = userMessage('first');
  for (const input of [first, 'second', first]) await brain.run(input, turn);
  expect(lines(brain.requests[3])).toEqual([
    'user: first',
    expect.any(String),
    'assistant: ',
    'tool: work',
  ]);
});

it('fails the whole run when a sub-chain cannot save, and tells no model why', async () => {
  const model = scriptedModel([calls(['child', { task: 'x' }]), 'ok']);
  const child = scripted('child', [calls(['echo'])], { tools: [echo] });
  const brain = new DCBrain({ llm: new ChatLLM({ model }), chains: [child] });
  const full = new Error('disk full');
  jest.spyOn(brain.memory, 'saveStep').mockResolvedValueOnce().mockRejectedValueOnce(full);
  expect(await brain.run('go', turn)).toMatchObject({ state: 'failed', error: full });
  expect(model.requests).toHaveLength(1);
});
