import { approve, desk, recordsOf, resultsOf } from './desk';
import { open } from './places';

/** `restore` gives a place that holds a copy of what version 1 wrote. */
export function describeVersion1(restore) {
  let memory;
  beforeEach(async () => void (memory = open(await restore()).memory));

  test('lists its conversations', async () => {
    const ids = (await memory.listConversations()).map(({ id }) => id);
    expect(ids).toEqual(['no trace', 'crashed', 'paused/語', 'Finished']);
  });

  test('a finished conversation has its messages and trace, and no pause', async () => {
    expect(await memory.recall('Finished')).toMatchObject([
      {
        content: 'Refund A',
        intermediateTrace: { records: [{ providerData: { signature: 'c2ln' } }, {}, {}] },
      },
      { role: 'assistant', content: 'Refunded 🙂' },
    ]);
    expect(resultsOf(await recordsOf(memory, 'Finished')).refund_A).toBe('refund A done');
    expect(await memory.loadPause('Finished')).toBeUndefined();
  });

  test('a paused conversation resumes', async () => {
    const { brain, ran } = desk(memory, ['Refunded']);
    const result = await brain.resume({
      conversationId: 'paused/語',
      decisions: approve('refund_B'),
    });
    expect([result.output, ran]).toEqual(['Refunded', ['refund B']]);
  });

  test("a dead run's steps reach the next turn", async () => {
    const { brain, model } = desk(memory, ['Back']);
    await brain.run('Go on', { conversationId: 'crashed' });
    expect(resultsOf(model.requests[0].messages)).toEqual({
      look_up_C: 'look_up C done',
      look_up_D: expect.stringContaining('unknown'),
    });
  });

  test('a user message with no trace opens with an empty one', async () => {
    const [{ content, intermediateTrace }] = await memory.recall('no trace');
    expect(content).toBe('NUL \0 and half \ud83d');
    expect(intermediateTrace).toEqual({
      records: [],
      view: { mode: 'tail', chars: 2000, spanIds: [] },
    });
  });
}
