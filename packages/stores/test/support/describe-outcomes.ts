import { approve, call, calls, costing, delegatingBrain, desk } from './desk';

const conversationId = 'c';

/** `newStore` gives a function that opens the same store each time, as after a restart. */
export function describeOutcomes(newStore) {
  let reopen;
  beforeEach(() => void (reopen = newStore()));
  const outcomes = async () =>
    (await reopen().recall(conversationId)).flatMap((one) => one.intermediateTrace?.outcome ?? []);

  test.each([
    ['throws', Object.assign(new Error('No quota.'), { code: 'quota' }), 'No quota.', 'quota', 10],
    ['refuses', costing(5, { finish: 'refused' }), 'The model refused to answer.', undefined, 15],
  ])('keeps why a turn failed when the model %s', async (_, reply, cause, code, inputTokens) => {
    const { brain } = desk(reopen(), [costing(10, calls(call('look_up', 'A'))), reply, 'Back.']);
    await brain.run('Go.', { conversationId });
    await brain.run('Again.', { conversationId });

    const [first, second] = await outcomes();
    expect(first).toMatchObject({ state: 'failed', chain: 'desk', cause, usage: { inputTokens } });
    expect(first.code).toBe(code);
    expect(first.thinks).toHaveLength(2);
    expect(second.state).toBe('succeeded');
  });

  test('sums a turn over its pause', async () => {
    const asking = costing(10, calls(call('refund', 'A')));
    await desk(reopen(), [asking]).brain.run('Go.', { conversationId });
    expect(await outcomes()).toMatchObject([{ state: 'paused', usage: { inputTokens: 10 } }]);

    const { brain } = desk(reopen(), [costing(20, { text: 'Done.' })]);
    await brain.resume({ conversationId, decisions: approve('refund_A') });
    expect(await outcomes()).toMatchObject([
      { state: 'succeeded', usage: { inputTokens: 30, outputTokens: 2 }, thinks: [{}, {}] },
    ]);
  });

  test('rebuilds the outcome, and the calling call, of a run that never stored its end', async () => {
    const memory = reopen();
    const { updateMessageTrace } = memory;
    memory.updateMessageTrace = () => Promise.reject(new Error('Gone.'));
    await delegatingBrain(memory, () => {}).run('Go.', { conversationId });
    memory.updateMessageTrace = updateMessageTrace;
    await expectCrashedDelegation(reopen(), { chain: 'planner', inputTokens: 37 });
  });
}

/** It is the same before and after the next turn has stored it. */
export async function expectCrashedDelegation(memory, { chain, inputTokens }) {
  const [{ intermediateTrace: before }] = await memory.recall(conversationId);
  expect(before.outcome).toMatchObject({ state: 'crashed', chain, usage: { inputTokens } });
  const links = before.records.map(({ additionalKwargs }) => additionalKwargs.__trace_call);
  expect(links).toEqual([undefined, undefined, 'hand_over', 'hand_over']);
  expect(JSON.stringify(before.records)).not.toContain('__thinks');

  await desk(memory, ['Back.']).brain.run('Again.', { conversationId });
  expect((await memory.recall(conversationId))[0].intermediateTrace).toEqual(before);
}
