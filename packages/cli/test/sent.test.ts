import { Brain, ChatLLM, DCBrain, InMemoryMemory } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { sizeOf, totalSize } from '../../agent/src';
import { sentRequest } from '../src/trace/sent';
import { calls, chain, writeBounded } from './support/conversations';
import { turnsIn } from './support/turns';

const conversationId = 'c';

/** Every request of the conversation, as the inspector shows it. */
async function shownRequests(memory, id = conversationId) {
  const messages = await memory.recall(id);
  return turnsIn(messages).flatMap(({ messageId, requests }) => {
    const input = messages.find(({ id }) => id === messageId);
    return requests.map((row, index) => ({ row, ...sentRequest(messages, input, index) }));
  });
}

/** A planner and its sub-chain, over two turns, with a changing prompt, an expansion and a pause. */
async function work(layout, keepRequests) {
  const reads = ['one', 'two', 'three'].map((text) => calls('read', { text }));
  const model = scriptedModel([
    ...[calls('reader', { task: 'Read.' }), ...reads, calls('refund'), 'Read.', 'Done.'],
    ...[calls('expand_context', { mode: 'all' }), 'Again.'],
  ]);
  const system_msg_prompt = ({ intermediateMsgs }) =>
    `The key is hunter${intermediateMsgs.length}.`;
  const options = { layout, prompts: { system_msg_prompt } };
  const llm = new ChatLLM({ model, ...options });
  const brain = new DCBrain({ llm, chains: [chain('reader', model, options)], keepRequests });
  const { pending } = await brain.run('Go.', { conversationId });
  await brain.resume({ conversationId, decisions: { [pending[0].callId]: { approved: true } } });
  expect((await brain.run('More.', { conversationId })).output).toBe('Again.');
  return { memory: brain.memory, sent: model.requests.map(({ messages }) => messages) };
}

describe.each(['in-place', 'append-only'])('the requests of a turn, %s,', (layout) => {
  it('are what the model got, to the character, with keepRequests', async () => {
    const { memory, sent } = await work(layout, true);
    const shown = await shownRequests(memory);
    expect(
      shown.map(({ messages }) => messages.map(({ role, text, calls }) => [role, text, calls])),
    ).toEqual(
      sent.map((messages) =>
        messages.map(({ role, content, toolCalls = [] }) => [role, content, toolCalls]),
      ),
    );
  });

  it('otherwise have their true sizes, no text that was not sent, and store no prompt', async () => {
    const { memory, sent } = await work(layout, false);
    const shown = await shownRequests(memory);
    expect(shown.map(({ row }) => row.chars)).toEqual(sent.map(totalSize));
    expect(shown.map(({ messages }) => messages.map(({ role, chars }) => [role, chars]))).toEqual(
      sent.map((messages) => messages.map((message) => [message.role, sizeOf(message)])),
    );
    const pairs = shown.flatMap(({ messages }, at) =>
      messages.flatMap(({ text, textIs }, index) =>
        textIs ? [] : [[text, sent[at][index].content]],
      ),
    );
    expect(shown[1].messages[1]).toMatchObject({ role: 'user', text: 'Read.' });
    expect(pairs.length).toBeGreaterThan(30);
    expect(pairs.map(([text]) => text)).toEqual(pairs.map(([, content]) => content));
    expect(JSON.stringify(await memory.recall(conversationId))).not.toContain('hunter');
  });
});

it('stores as much for the 40th turn as for the 10th, and still counts all that was sent', async () => {
  const model = scriptedModel(
    Array(40)
      .fill([calls('echo'), 'Done.'])
      .flat(),
  );
  const brain = new Brain({ chain: chain('desk', model) });
  for (let turn = 0; turn < 40; turn++) await brain.run('Go.', { conversationId });

  const inputs = (await brain.memory.recall(conversationId)).filter(({ role }) => role === 'user');
  const stored = (turn) => JSON.stringify(inputs[turn].intermediateTrace.outcome).length;
  expect(stored(39)).toBeLessThan(stored(9) * 1.1);
  const { messages, leftOut } = (await shownRequests(brain.memory)).at(-1);
  expect(messages[0]).toMatchObject({ role: 'history', unlisted: 34 * 5 });
  expect(messages.reduce((sum, { chars }) => sum + chars, 0)).toBe(
    totalSize(model.requests.at(-1).messages),
  );
  expect(leftOut).toEqual([]);
});

it('stores as much for the 100th step as for the 10th', async () => {
  const replies = [...Array(100).fill(calls('echo')), 'Done.'];
  const prompts = { after_intermediate_msg_prompt: (run) => `${run.intermediateMsgs.length}` };
  const brain = new Brain({ chain: chain('desk', replies, { prompts }, { maxThinkTimes: 101 }) });
  const { thinks } = (await brain.run('Go.', { conversationId })).input.intermediateTrace.outcome;
  expect(thinks[99].sent.length).toBeLessThan(thinks[9].sent.length * 1.1);
});

it('lists the turns that maxRecallChars left out', async () => {
  const brain = new Brain({ chain: chain('desk', ['One.', 'Two.', 'Three.']), maxRecallChars: 1 });
  for (const input of ['First.', 'Second.', 'Third.']) await brain.run(input, { conversationId });
  const { leftOut } = (await shownRequests(brain.memory)).at(-1);
  expect(leftOut.map(({ text }) => text)).toEqual(['First.', 'One.']);
});

describe.each([
  ['in-place', false],
  ['append-only', false],
  ['in-place', true],
])('under maxContextChars, %s, with keepRequests %s', (layout, keepRequests) => {
  it('marks each stub and fold that was sent, and lists what no request held', async () => {
    const memory = new InMemoryMemory();
    const { requests } = await writeBounded(memory, { layout }, { keepRequests });
    const shown = await shownRequests(memory, 'bounded');
    const kindOf = ({ content }) =>
      /^\[Left out/.test(content) ? 'stub' : /were folded/.test(content) ? 'fold' : undefined;
    const stored = await memory.recall('bounded');
    const texts = [...stored.slice(0, 4), ...stored[4].intermediateTrace.records];

    shown.forEach(({ row, messages, leftOut }, at) => {
      const sent = requests[at].messages;
      expect(messages.map(({ chars }) => chars)).toEqual(sent.map(sizeOf));
      sent.forEach((one, index) => {
        const kind = kindOf(one);
        if (kind)
          expect([messages[index].reduced, row.reductions.includes(kind)]).toEqual([kind, true]);
        if (kind === 'fold') expect(messages[index].text).toBe(one.content);
      });
      if (!row.reductions) expect(leftOut).toEqual([]);
    });
    const { row, leftOut } = shown.at(-1);
    expect(row.reductions).toEqual(expect.arrayContaining(['fold', 'stub']));
    const sentIds = requests.at(-1).messages.map(({ id }) => id);
    expect(leftOut.map(({ text }) => text)).toEqual(
      texts.filter(({ id }) => !sentIds.includes(id)).map(({ content }) => content),
    );
  });
});

it('lists the folded turns of a history that is too long to be listed', async () => {
  const model = scriptedModel(Array(40).fill('Yes. '.repeat(60)));
  const brain = new Brain({ chain: chain('desk', model, { maxContextChars: 10_000 }) });
  for (let turn = 0; turn < 40; turn++) await brain.run(`Turn ${turn}.`, { conversationId });

  const { messages, leftOut } = (await shownRequests(brain.memory)).at(-1);
  expect(messages.slice(0, 2)).toMatchObject([{ reduced: 'fold' }, { role: 'history' }]);
  const sentIds = model.requests.at(-1).messages.map(({ id }) => id);
  const earlier = (await brain.memory.recall(conversationId)).slice(0, -2);
  expect(leftOut.map(({ text }) => text)).toEqual(
    earlier.filter(({ id }) => !sentIds.includes(id)).map(({ content }) => content),
  );
});
