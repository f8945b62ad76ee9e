import { geminiModel } from 'toolwright/gemini';
import { report } from '../../../test/support/corpus';
import { clients } from './support/adapters';
import { geminiApi } from './support/gemini-api';
import { recordings, replayer, valuesAt } from './support/recordings';
import { brokenRules } from './support/server';

// What each reply should give is worked out here from the recording, without the adapter's code.

const lines = recordings('gemini');
const answered = lines.filter(({ status }) => status === 200);
const replay = replayer((url, { host, model }) => {
  const connect = host.includes('aiplatform') ? clients.vertex : clients.gemini;
  return geminiModel({ client: connect(url), model });
});
const partsOf = ({ payloads }) =>
  payloads.flatMap(({ candidates }) => candidates?.[0].content?.parts ?? []);

/** Google takes both spellings of a field, and both alphabets of base64. */
const inOneSpelling = (request) =>
  JSON.parse(
    JSON.stringify(request).replace(
      /"((?:function|thought|file|inline|mime|parameters)_\w+)":/g,
      (key) => key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()),
    ),
  );
const signaturesIn = (value) =>
  valuesAt(value, ['thoughtSignature']).map((one) => Buffer.from(one, 'base64').toString('base64'));

it.each(answered)('reads $title', async (line) => {
  const parts = partsOf(line);
  const searches = [];
  const { reply, error, streamed } = await replay(line, {
    onSearch: (query) => searches.push(query),
  });
  expect(error).toBeUndefined();
  expect(reply.text).toBe(parts.map(({ text, thought }) => (thought ? '' : (text ?? ''))).join(''));
  if (line.stream) expect(streamed).toBe(reply.text);
  expect(reply.toolCalls).toEqual(
    valuesAt(parts, ['functionCall']).map(({ id, name, args }) => ({ id, name, arguments: args })),
  );
  expect(reply.finish).toBe(parts.length > 0 ? 'stop' : 'refused');
  const { totalTokenCount = 0 } = valuesAt(line.payloads, ['usageMetadata']).at(-1);
  expect(reply.usage.inputTokens + reply.usage.outputTokens).toBe(totalTokenCount);
  const byGoogle = valuesAt(line.payloads, ['groundingMetadata', 'toolCall']);
  const queries = valuesAt(byGoogle, ['webSearchQueries', 'queries']).flat().filter(Boolean);
  expect(searches).toEqual([...new Set(queries)]);
  const pages = valuesAt(valuesAt(line.payloads, ['groundingChunks']), ['uri']);
  expect(valuesAt(reply.sources, ['url'])).toEqual([...new Set(pages)]);
});

it.each(lines.filter(({ status }) => status !== 200))(
  "fails in the server's words: $title",
  async (line) => {
    const { error } = await replay(line);
    expect(error.status).toBe(line.status);
    expect(error.message).toContain(line.payloads[0].error.message);
  },
);

it("sends back every signed part, and every part of the server's", async () => {
  const STAND_IN = 'skip_thought_signature_validator';
  const opaque = (parts) =>
    parts.filter(({ text, functionCall, thoughtSignature: signature }) =>
      signature ? signature !== STAND_IN : text === undefined && !functionCall,
    );
  let [followUps, parts] = [0, 0];
  for (const line of answered) {
    const ours = (await (await replay(line)).sendBack()).contents[1].parts;
    expect([line.title, opaque(ours)]).toEqual([line.title, opaque(partsOf(line))]);
    parts += opaque(ours).length;

    const given = signaturesIn(partsOf(line));
    const theirs = signaturesIn(inOneSpelling(line.next ?? {})).filter((one) =>
      given.includes(one),
    );
    expect(signaturesIn(ours)).toEqual(expect.arrayContaining(theirs));
    followUps += Number(theirs.length > 0);
  }
  report(
    `Gemini: ${lines.length} replies, ${followUps} follow-ups, ${parts} opaque parts sent back`,
  );
  expect(followUps).toBeGreaterThan(0);
});

it('has a loopback server that accepts what Google accepted', () => {
  const refused = answered.flatMap(({ title, request, model }) => {
    // Only Google can check its own signatures, so each becomes one of the loopback server's.
    const body = JSON.stringify(inOneSpelling(request), (key, value) =>
      key === 'thoughtSignature' ? 'OPAQUE-1' : value,
    );
    return brokenRules(geminiApi, JSON.parse(body), model).map((rule) => `${rule}: ${title}`);
  });
  expect(refused).toEqual([]);
});
