import { defineTool, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { CHAT_ADAPTERS, connect } from './support/adapters';

const read = defineTool({
  name: 'read',
  description: 'Reads.',
  params: { type: 'object', properties: { size: { type: 'integer' }, note: { type: 'string' } } },
  run: ({ size }) => '😀 '.repeat(size / 3),
});
const reads = (size, note = '') => ({ name: 'read', args: { size, note } });
const TURN = [
  [reads(900)],
  [reads(900, 'long '.repeat(150)), reads(300)],
  [reads(1200)],
  [reads(9000)],
  [{ name: 'search_history', args: { query: 'long' } }],
  [reads(1500)],
].map((calls) => ({ calls, thinks: true }));

describe.each(CHAT_ADAPTERS)('$name', (adapter) => {
  it.each(['in-place', 'append-only'])('accepts stubs, folds and summaries, %s', async (layout) => {
    const steps = [...TURN, { text: 'Read. '.repeat(100), thinks: true }];
    const { model, requests, refusals } = await connect(adapter, [...steps, ...steps, ...steps]);
    const summaries = await connect(adapter);
    const llm = new ChatLLM({ model, layout, maxContextChars: 4500, summarize: summaries.model });
    const brain = new Brain({
      chain: new Chain({ name: 'reader', llm, tools: new ToolRegistry().register(read) }),
    });
    for (let turn = 0; turn < 3; turn++) {
      expect((await brain.run('Read.', { conversationId: 'c' })).error).toBeUndefined();
    }
    expect([refusals, summaries.refusals, requests.length]).toEqual([[], [], 21]);
    const sent = JSON.stringify(requests);
    for (const sign of [
      'Left out',
      'omitted',
      'Earlier steps',
      'Earlier turns',
      'Summary: Done.',
    ]) {
      expect(sent.includes(sign) ? sign : 'none').toBe(sign);
    }
  });
});
