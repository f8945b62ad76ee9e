import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DeskLLM, SeqChains } from 'toolwright/agent';
import { anthropic, connect, gemini } from './support/adapters';

const [LAW, BLOG] = ['law', 'blog'].map((title) => ({
  url: `https://example.com/${title}`,
  title,
}));
const SCRIPT = { url: 'javascript:alert(1)', title: 'Not a page' };

const searching = (pages) => ({
  blocks: [
    { type: 'server_tool_use', id: 's1', name: 'web_search', input: { query: 'leave' } },
    { type: 'web_search_tool_result', tool_use_id: 's1', content: pages },
  ],
  grounding: {
    webSearchQueries: ['leave'],
    groundingChunks: pages.map(({ url: uri, title }) => ({ web: { uri, title } })),
  },
  text: 'Twenty.',
});

describe.each([anthropic, gemini])("the provider's own search on $name", (adapter) => {
  it.each([ChatLLM, DeskLLM])(
    'gives events, and sources over all the chains, on %p',
    async (LLM) => {
      const { model } = await connect(adapter, [searching([LAW, SCRIPT]), searching([LAW, BLOG])]);
      const chains = ['first', 'second'].map(
        (name) => new Chain({ name, llm: new LLM({ model }) }),
      );
      const stream = new SeqChains({ name: 'both', chains }).stream('Leave?');
      const events = [];
      for await (const event of stream) if (/search|sources/.test(event.type)) events.push(event);
      expect(events).toMatchObject([
        { type: 'web_search', query: 'leave', chainName: 'first' },
        { type: 'sources', sources: [LAW] },
        { type: 'web_search', query: 'leave', chainName: 'second' },
        { type: 'sources', sources: [BLOG] },
      ]);
      expect(stream.result.sources).toEqual([LAW, BLOG]);
    },
  );

  it("keeps a turn's sources through a pause, and not into the next turn", async () => {
    const { model } = await connect(adapter, [{ ...searching([LAW]), calls: [{ name: 'book' }] }]);
    const book = defineTool({
      name: 'book',
      description: 'Book.',
      interceptors: [RequireApproval()],
      run: () => 'Booked.',
    });
    const chain = new Chain({
      name: 'help',
      llm: new ChatLLM({ model }),
      tools: new ToolRegistry().register(book),
    });
    const [brain, options] = [new Brain({ chain }), { conversationId: 'c' }];
    const { pending } = await brain.run('Leave?', options);
    const decisions = { [pending[0].callId]: { approved: true } };
    expect(await brain.resume({ ...options, decisions })).toMatchObject({
      output: 'Done.',
      sources: [LAW],
    });
    expect(await brain.run('Thanks', options)).not.toHaveProperty('sources');
  });
});

it('puts the pages that Claude cites first, and takes a failed search in its stride', async () => {
  const { blocks } = searching([LAW, BLOG]);
  const failed = { ...blocks[1], content: { error_code: 'max_uses_exceeded' } };
  const cited = { type: 'text', text: 'Twenty.', citations: [BLOG] };
  const { model } = await connect(anthropic, [{ blocks: [...blocks, failed, cited] }]);
  const { sources } = await new Chain({ name: 'help', llm: new ChatLLM({ model }) }).run('Leave?');
  expect(sources).toEqual([BLOG, LAW]);
});
