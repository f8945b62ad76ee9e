import { anthropicMessages } from 'toolwright/anthropic';
import { report } from '../../../test/support/corpus';
import { clients } from './support/adapters';
import { anthropicApi } from './support/anthropic-api';
import { recordings, replayer, valuesAt } from './support/recordings';
import { brokenRules } from './support/server';

// What each reply should give comes from the recording, joined by the vendor's own stream helper.

const lines = recordings('anthropic');
const answered = lines.filter(({ status }) => status === 200);
const replay = replayer((url, { model }) =>
  anthropicMessages({ client: clients.anthropic(url), model }),
);
const replayToVendor = replayer((url) => ({
  generate: () =>
    clients
      .anthropic(url)
      .messages.stream({ model: 'any', max_tokens: 1, messages: [] })
      .finalMessage(),
}));
const recorded = async (line) =>
  line.stream ? (await replayToVendor(line)).reply : line.payloads[0];

it.each(answered)('reads $title', async (line) => {
  const { content, usage } = await recorded(line);
  const ofType = (type) => content.filter((block) => block.type === type);
  const searches = [];
  const { reply, error, streamed } = await replay(line, {
    onSearch: (query) => searches.push(query),
  });
  expect(error).toBeUndefined();
  expect(reply.text).toBe(
    ofType('text')
      .map(({ text }) => text)
      .join(''),
  );
  if (line.stream) expect(streamed).toBe(reply.text);
  expect(reply.toolCalls).toEqual(
    ofType('tool_use').map(({ id, name, input }) => ({ id, name, arguments: input })),
  );
  expect(reply.usage).toEqual({
    inputTokens:
      usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
    cachedInputTokens: usage.cache_read_input_tokens,
  });
  const searched = ofType('server_tool_use').filter(({ name }) => name === 'web_search');
  expect(searches).toEqual(searched.map(({ input }) => input.query));
  const pages = content.filter(({ type }) => /^text$|^web_/.test(type));
  expect(new Set(valuesAt(reply.sources, ['url']))).toEqual(new Set(valuesAt(pages, ['url'])));
});

it.each(lines.filter(({ status }) => status !== 200))(
  "fails in the server's words: $title",
  async (line) => {
    const { error } = await replay(line);
    expect(error.status).toBe(line.status);
    expect(error.message).toContain(line.payloads[0].error.message);
  },
);

it("sends back every signed block, every block of the server's, and the container", async () => {
  const opaque = (blocks) =>
    blocks.filter(({ type, citations }) => citations || !['text', 'tool_use'].includes(type));
  const SIGNED = ['signature', 'encrypted_content', 'encrypted_index', 'tool_use_id', 'id'];
  let [followUps, parts] = [0, 0];
  for (const line of answered) {
    const { content, container } = await recorded(line);
    const { messages, container: sentContainer } = await (await replay(line)).sendBack();
    const ours = messages[1].content;
    // A result whose call was made in an earlier reply cannot go back without that one.
    if (valuesAt(content, ['tool_use_id']).some((id) => !valuesAt(content, ['id']).includes(id))) {
      expect(valuesAt(ours, ['tool_use_id', 'encrypted_index'])).toEqual([]);
      continue;
    }
    expect([line.title, opaque(ours), sentContainer]).toEqual([
      line.title,
      opaque(content),
      container?.id,
    ]);
    parts += opaque(content).length;

    const theirs = line.next?.messages[line.request.messages.length];
    const ids = valuesAt(content, SIGNED);
    if (theirs?.role !== 'assistant' || !valuesAt(theirs, SIGNED).some((id) => ids.includes(id)))
      continue;
    expect([line.title, valuesAt(ours, SIGNED)]).toEqual([
      line.title,
      expect.arrayContaining(valuesAt(theirs, SIGNED)),
    ]);
    followUps++;
  }
  report(
    `Anthropic: ${lines.length} replies, ${followUps} follow-ups, ${parts} opaque parts sent back`,
  );
  expect(followUps).toBeGreaterThan(0);
});

it('has a loopback server that accepts what Anthropic accepted', () => {
  const refused = answered.flatMap(({ title, request }) =>
    brokenRules(anthropicApi, request)
      // Only Anthropic can check its own signatures.
      .filter((rule) => rule !== 'thinking keeps its prefix')
      .map((rule) => `${rule}: ${title}`),
  );
  expect(refused).toEqual([]);
});
