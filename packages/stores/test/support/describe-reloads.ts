import { ToolRegistry, userMessage } from 'toolwright';
import { Brain, Chain, ChatLLM, ExpandContextTool, ReadResultTool } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { connect, gemini } from '../../../providers/test/support/adapters';
import { approve, call, calls, desk, deskChain, recordsOf, resultsOf } from './desk';
import { open } from './places';

const turn = { conversationId: 'c' };

/** What must hold when each step is taken by a new store and a new brain, as after a restart. */
export function describeReloads(newPlace) {
  let place;
  beforeEach(() => void (place = newPlace()));
  const reload = () => open(place).memory;
  const storedResults = async () => resultsOf(await recordsOf(reload(), 'c'));

  function reader(replies) {
    const model = scriptedModel(replies);
    const tools = new ToolRegistry().register([ExpandContextTool, ReadResultTool]);
    const chain = new Chain({ name: 'reader', llm: new ChatLLM({ model }), tools });
    const sent = (at) => JSON.stringify(model.requests.at(at).messages);
    return { brain: new Brain({ memory: reload(), chain }), sent };
  }

  test('three gated calls, approved one at a time, each run once', async () => {
    const orders = ['A', 'B', 'C'];
    const first = desk(reload(), [calls(...orders.map((order) => call('refund', order)))]);
    expect((await first.brain.run('Refund all', turn)).pending).toHaveLength(3);
    expect(first.ran).toEqual([]);

    for (const [at, order] of ['B', 'C', 'A'].entries()) {
      const { brain, ran } = desk(reload(), ['All refunded']);
      expect(await brain.pending('c')).toHaveLength(3 - at);
      const { state } = await brain.resume({ ...turn, decisions: approve(`refund_${order}`) });
      expect([state, ran]).toEqual([at < 2 ? 'paused' : 'succeeded', [`refund ${order}`]]);
    }
    expect(Object.values(await storedResults())).toEqual(orders.map((one) => `refund ${one} done`));
  });

  test('after an approval, a reload finds one call and one result', async () => {
    await desk(reload(), [calls(call('refund', 'A'))]).brain.run('Refund A', turn);
    await desk(reload(), ['Done']).brain.resume({ ...turn, decisions: approve('refund_A') });

    expect((await recordsOf(reload(), 'c')).map(({ role }) => role)).toEqual(['assistant', 'tool']);
    const { brain, model, ran } = desk(reload(), ['Yes']);
    await expect(brain.resume({ ...turn, decisions: approve('refund_A') })).rejects.toMatchObject({
      code: 'nothing_pending',
    });
    await brain.run('Is it done?', turn);
    expect(resultsOf(model.requests[0].messages)).toEqual({ refund_A: 'refund A done' });
    expect(ran).toEqual([]);
  });

  test('a new turn denies what an earlier process left pending', async () => {
    await desk(reload(), [calls(call('refund', 'A'))]).brain.run('Refund A', turn);
    const { brain, ran } = desk(reload(), ['Fine']);
    await brain.run('Never mind', turn);

    expect(await reload().loadPause('c')).toBeUndefined();
    expect([ran, await storedResults()]).toEqual([
      [],
      { refund_A: expect.stringContaining('denied') },
    ]);
  });

  test('broken arguments come back as they were, with an error, and a provider takes them', async () => {
    const broken = { id: 'c1', name: 'look_up', arguments: '{"a":' };
    await desk(reload(), [calls(broken), 'Sorry']).brain.run('Go', turn);
    expect(await recordsOf(reload(), 'c')).toMatchObject([
      { toolCalls: [broken] },
      { isError: true },
    ]);

    const { model, refusals } = await connect(gemini, [{ text: 'Hello' }]);
    const brain = new Brain({ memory: reload(), chain: deskChain('desk', model, () => {}) });
    expect([(await brain.run('Again', turn)).output, refusals]).toEqual(['Hello', []]);
  });

  test('the id call_0 in two turns keeps both results', async () => {
    for (const order of ['A', 'B']) {
      await desk(reload(), [calls(call('look_up', order, 'call_0')), 'Found']).brain.run(
        'Go',
        turn,
      );
    }
    expect(Object.values(await storedResults())).toEqual(['look_up A done', 'look_up B done']);
  });

  test('after an abort in the middle of a batch, every call has a result and a turn works', async () => {
    const controller = new AbortController();
    const hang = (what) => (what === 'look_up B' ? new Promise(() => {}) : undefined);
    const first = desk(reload(), [calls(call('look_up', 'A'), call('look_up', 'B'))], hang);
    for await (const event of first.brain.stream('Go', { ...turn, signal: controller.signal })) {
      if (event.type === 'tool_result') controller.abort();
    }

    const { brain, model } = desk(reload(), ['Back']);
    expect((await brain.run('Go on', turn)).output).toBe('Back');
    expect(resultsOf(model.requests[0].messages)).toEqual({
      look_up_A: 'look_up A done',
      look_up_B: expect.stringContaining('unknown'),
    });
  });

  test('a follow-up question reaches earlier tool work, and the wider view is stored', async () => {
    const question = userMessage('Look');
    const replies = [calls(call('look_up', 'A')), calls(call('look_up', 'B')), 'Found'];
    await desk(reload(), replies, (what) => `${what}: ${'.'.repeat(2500)}`).brain.run(
      question,
      turn,
    );

    const expand = { name: 'expand_context', arguments: { chars: 5000, message_id: question.id } };
    const followUp = reader([calls(expand), 'It was A']);
    await followUp.brain.run('What came first?', turn);
    expect(followUp.sent(0)).not.toContain('look_up A: ');
    expect(followUp.sent(1)).toContain('look_up A: ');
    expect((await reload().recall('c'))[0].intermediateTrace.view.chars).toBe(7000);
  });

  test('a 20 MB result is kept whole, and its middle can be paged to', async () => {
    const half = '0123456789'.repeat(1_000_000);
    const text = `${half}NEEDLE \0 \ud83d 🙂${half}`;
    await desk(reload(), [calls(call('look_up', 'A')), 'Big'], () => text).brain.run('Go', turn);
    const [, stored] = await recordsOf(reload(), 'c');
    expect(stored.additionalKwargs.__full_text === text).toBe(true);

    const page = { name: 'read_result', arguments: { call_id: 'look_up_A', offset: half.length } };
    const { brain, sent } = reader([calls(page), 'Found it']);
    await brain.run('And the middle?', turn);
    expect([sent(0).includes('NEEDLE'), sent(1).includes('NEEDLE')]).toEqual([false, true]);
  });

  test('a thought signature saved with a pause is sent back intact', async () => {
    const steps = [
      { thinks: true, calls: [{ name: 'refund', args: { order: 'A' } }] },
      { text: 'Done' },
    ];
    const { model, requests, refusals } = await connect(gemini, steps);
    const brain = () => new Brain({ memory: reload(), chain: deskChain('desk', model, () => {}) });
    const paused = await brain().run('Refund A', turn);
    const decisions = approve(paused.pending[0].callId);
    expect((await brain().resume({ ...turn, decisions })).output).toBe('Done');

    const parts = requests[1].contents.flatMap((content) => content.parts);
    const { thoughtSignature } = parts.find((part) => part.functionCall);
    expect(JSON.stringify(paused.intermediateMsgs[0].providerData)).toContain(
      `"${thoughtSignature}"`,
    );
    expect(refusals).toEqual([]);
  });

  test('a run whose conversation is deleted fails, and does not bring it back', async () => {
    const replies = [calls(call('look_up', 'A')), calls(call('look_up', 'B')), 'Done'];
    const { brain, ran } = desk(
      reload(),
      replies,
      async () => void (await reload().deleteConversation('c')),
    );
    expect((await brain.run('Go', turn)).error.message).toContain('deleted');
    expect([ran, await reload().listConversations()]).toEqual([['look_up A'], []]);
  });

  test('a run keeps its conversation for longer than the lease', async () => {
    place = { ...place, leaseMs: 3000 };
    const unlock = await reload().lock('c');
    const signal = AbortSignal.timeout(4000);
    await expect(reload().lock('c', { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
    await unlock();
  });

  test('what could not be read back is refused, and a change after the call is not stored', async () => {
    const memory = reload();
    const message = userMessage('first');
    const writing = memory.commitMessage('c', message);
    message.content = 'changed';
    await writing;

    const loop = { ...userMessage('loop'), additionalKwargs: {} };
    loop.additionalKwargs.self = loop;
    await expect(memory.commitMessage('c', loop)).rejects.toThrow(/circular/);
    await expect(memory.commitMessage('c', { id: 'x' })).rejects.toThrow(
      /an id, a role and content/,
    );
    await expect(memory.saveStep('c', message.id, null)).rejects.toThrow(/A step/);
    await expect(memory.saveStep('c', 'other', message)).rejects.toThrow(/no user message "other"/);
    await expect(memory.updateMessageTrace('c', message.id, {})).rejects.toThrow(/A trace/);
    await expect(memory.savePause('c', {})).rejects.toThrow(/A pause/);
    await expect(memory.recall('c', { maxChars: -1 })).rejects.toThrow(/maxChars/);
    await expect(memory.lock(undefined)).rejects.toThrow(/conversation id/);
    expect(await reload().recall('c')).toEqual([{ ...message, content: 'first' }]);
  });

  test('ids that a file system reserves or folds together are ordinary ids', async () => {
    const ids = [
      'CON',
      'con',
      'NUL.txt',
      '.',
      '..',
      '../x',
      '/',
      'C:\\x',
      ' ',
      "'; --",
      '語'.repeat(1000),
    ];
    const memory = reload();
    for (const id of ids) await memory.commitMessage(id, userMessage(id));
    for (const id of ids) expect(await memory.recall(id)).toMatchObject([{ content: id }]);
    expect((await reload().listConversations()).map(({ id }) => id).sort()).toEqual(ids.sort());
  });
}
