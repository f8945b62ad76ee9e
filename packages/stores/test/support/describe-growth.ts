import { randomBytes } from 'node:crypto';
import { userMessage } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { approve, call, calls, deskTools, recordsOf, resultsOf } from './desk';
import { open } from './places';

/** `bytesIn` gives the room that a place takes. */
export function describeGrowth(newPlace, bytesIn, { approvals, times }) {
  test(`${approvals} approvals in one run take less than ${times} times their results`, async () => {
    const place = newPlace();
    const { memory } = open(place);
    const texts = Array.from({ length: approvals }, () => randomBytes(7500).toString('base64'));
    const model = scriptedModel([...texts.map((_, n) => calls(call('refund', `${n}`))), 'Done']);
    const tools = deskTools((what) => texts[what.split(' ')[1]]);
    const chain = new Chain({
      name: 'desk',
      llm: new ChatLLM({ model }),
      tools,
      maxThinkTimes: Infinity,
    });
    const brain = new Brain({ memory, chain });
    let result = await brain.run('Go', { conversationId: 'c' });
    while (result.pending) {
      result = await brain.resume({
        conversationId: 'c',
        decisions: approve(result.pending[0].callId),
      });
    }
    expect(result.output).toBe('Done');
    expect(Object.values(resultsOf(await recordsOf(open(place).memory, 'c')))).toEqual(texts);
    expect(await bytesIn(place)).toBeLessThan(times * approvals * 10_000);
  }, 240_000);

  test('a large value comes back exactly, even text that looks like a part', async () => {
    const place = newPlace();
    const odd = ['~~', '~~list', '~~~~', `~~${'A'.repeat(22)}`, '\0\ud83d\n', null, 1.5, {}, []];
    const additionalKwargs = {
      ...JSON.parse('{"__proto__":"~~own","packed":1}'),
      lists: [0, 1, 6, 7, 36, 37, 250].map((length) =>
        Array.from({ length }, (_, n) => (n % 5 ? odd[n % odd.length] : ['~~list', [n]])),
      ),
      long: odd.map((one) => `${one}`.repeat(500)),
      date: new Date(0),
      absent: undefined,
    };
    const record = { id: 'r', role: 'assistant', content: '', createdAt: 1, additionalKwargs };
    const message = userMessage('Hi');
    message.intermediateTrace.records.push(record);
    const pause = { id: '~~p', ...additionalKwargs };
    await open(place).memory.commitMessage('c', message);
    await open(place).memory.savePause('c', pause);

    const { memory } = open(place);
    const found = [await memory.recall('c'), await memory.loadPause('c')];
    expect(JSON.stringify(found)).toBe(JSON.stringify([[message], pause]));
    expect(await memory.claimPause('c', '~~p')).toBe(true);
  });
}
