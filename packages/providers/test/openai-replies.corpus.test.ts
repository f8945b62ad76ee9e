import { openaiChat, openaiResponses } from 'toolwright/openai';
import { report } from '../../../test/support/corpus';
import { clients } from './support/adapters';
import { chatApi, deepseekApi, groqApi, localApi, mistralApi } from './support/chat-api';
import { recordings, replayer, valuesAt } from './support/recordings';
import { deepseekResponsesApi, responsesApi } from './support/responses-api';
import { brokenRules } from './support/server';

// What each reply should give is worked out here from the recording, without the adapters' code.

/** The client talks to loopback. The adapter is shown the recorded address, to know the server. */
const replayWith = (create) =>
  replayer((url, { host, model }) => {
    const { chat, responses } = clients.openai(url);
    return create({ client: { baseURL: `https://${host}/v1`, chat, responses }, model });
  });

const parsed = (calls) =>
  calls.map(({ id, name, arguments: args }) => [id, name, JSON.parse(args || '{}')]);
const errorOf = ({ payloads }) => payloads.find((one) => one.error)?.error;

function expectRead({ reply, error, streamed }, line, { text, calls, total, input }) {
  expect(error).toBeUndefined();
  expect(reply.text).toBe(text);
  if (line.stream) expect(streamed).toBe(text);
  expect(parsed(reply.toolCalls)).toEqual(parsed(calls));
  expect(reply.usage?.inputTokens).toBe(input);
  expect(reply.usage && reply.usage.inputTokens + reply.usage.outputTokens).toBe(total);
}

function testRefusals(lines, replay) {
  it.each(lines)("fails in the server's words: $title", async (line) => {
    expect((await replay(line)).error.message).toContain(errorOf(line).message);
  });
}

describe('Chat Completions', () => {
  const replay = replayWith(openaiChat);
  const lines = recordings('chat');
  const answered = lines.filter((line) => !errorOf(line));
  const isBadCall = (line) => errorOf(line)?.code === 'tool_use_failed';
  const piecesOf = ({ payloads }) =>
    payloads.flatMap(({ choices }) => choices[0]?.message ?? choices[0]?.delta ?? []);

  function recorded(line) {
    const calls = [];
    for (const { tool_calls } of piecesOf(line)) {
      for (const { id, index, function: named } of tool_calls ?? []) {
        if (id) calls.push({ id, name: named.name, arguments: named.arguments ?? '' });
        else calls[index].arguments += named.arguments;
      }
    }
    const parts = piecesOf(line).flatMap(({ content }) => content ?? []);
    const usage = valuesAt(line.payloads, ['usage']).at(-1);
    return {
      text: parts.map((part) => (typeof part === 'string' ? part : (part.text ?? ''))).join(''),
      calls,
      input: usage?.prompt_tokens,
      total: usage?.total_tokens,
    };
  }

  it.each(answered)('reads $title', async (line) => {
    expectRead(await replay(line), line, recorded(line));
  });

  testRefusals(
    lines.filter((line) => errorOf(line) && !isBadCall(line)),
    replay,
  );

  it.each(lines.filter(isBadCall))('gives the call that Groq refused: $title', async (line) => {
    const { name, arguments: args } = JSON.parse(errorOf(line).failed_generation);
    expect(parsed((await replay(line)).reply.toolCalls)).toEqual([[undefined, name, args]]);
  });

  const OPAQUE = ['reasoning', 'reasoning_content', 'signature', 'data', 'thought_signature'];
  it('sends back what the recorded next request did, and every signature', async () => {
    let [followUps, parts] = [0, 0];
    for (const line of answered) {
      const { reply, sendBack } = await replay(line);
      const ours = (await sendBack()).messages[1];
      const signed = valuesAt(valuesAt(piecesOf(line), ['reasoning_details']), OPAQUE);
      const theirs = line.next?.messages[line.request.messages.length];
      const isSame = theirs?.role === 'assistant';
      const wanted = [...signed, ...(isSame ? valuesAt(theirs, OPAQUE) : [])];
      expect([line.title, valuesAt(ours, OPAQUE)]).toEqual([
        line.title,
        expect.arrayContaining(wanted),
      ]);
      expect(valuesAt(ours.tool_calls, ['id'])).toEqual(reply.toolCalls.map(({ id }) => id));
      followUps += Number(isSame);
      parts += wanted.length;
    }
    report(
      `Chat: ${lines.length} replies, ${followUps} follow-ups, ${parts} opaque parts sent back`,
    );
    expect(parts).toBeGreaterThan(0);
  });
});

describe('Responses', () => {
  const replay = replayWith(openaiResponses);
  const lines = recordings('responses');
  const responseOf = ({ stream, payloads }) =>
    stream ? payloads.findLast((event) => event.response).response : payloads[0];
  const itemsOf = (line) =>
    line.stream
      ? line.payloads.flatMap(({ type, item }) => (type.endsWith('item.done') ? item : []))
      : responseOf(line).output;
  const isQueued = (line) => responseOf(line).status === 'queued';
  const answered = lines.filter((line) => !errorOf(line) && !isQueued(line));

  it.each(answered)('reads $title', async (line) => {
    const [items, { usage }] = [itemsOf(line), responseOf(line)];
    const messages = items.filter(({ type }) => type === 'message');
    const answers = messages.filter(({ phase }) => phase !== 'commentary');
    expectRead(await replay(line), line, {
      text: (answers.length > 0 ? answers : messages)
        .flatMap(({ content }) => content.map(({ text }) => text))
        .join(''),
      calls: items
        .filter(({ type }) => type === 'function_call')
        .map((item) => ({ ...item, id: item.call_id })),
      input: usage?.input_tokens,
      total: usage?.total_tokens,
    });
  });

  testRefusals(lines.filter(errorOf), replay);

  // These hold no answer: it was fetched later, by requests that the corpus leaves out.
  it.each(lines.filter(isQueued))('says that it is still queued: $title', async (line) => {
    expect((await replay(line)).error.message).toContain('queued');
  });

  const OPAQUE = ['encrypted_content', 'namespace', 'phase', 'call_id'];
  it('sends back every opaque part, and the reasoning that the recorded next request did', async () => {
    let [followUps, parts] = [0, 0];
    for (const line of answered) {
      const { input } = await (await replay(line)).sendBack();
      const ids = valuesAt(itemsOf(line), ['id']);
      const theirs = [line.next?.input ?? []].flat().filter(({ id }) => ids.includes(id));
      const wanted = valuesAt(itemsOf(line), OPAQUE);
      const reasoning = theirs.flatMap((item) =>
        item.type === 'reasoning' ? valuesAt(item, ['id', 'text']) : [],
      );
      expect([line.title, valuesAt(input, [...OPAQUE, 'id', 'text'])]).toEqual([
        line.title,
        expect.arrayContaining([...wanted, ...reasoning]),
      ]);
      followUps += Number(theirs.length > 0);
      parts += new Set(wanted).size;
    }
    report(
      `Responses: ${lines.length} replies, ${followUps} follow-ups, ${parts} opaque parts sent back`,
    );
    expect(parts).toBeGreaterThan(0);
  });
});

describe.each([
  ['chat', 'api.openai.com', chatApi],
  ['chat', 'api.deepseek.com', deepseekApi],
  ['chat', 'api.groq.com', groqApi],
  ['chat', 'api.mistral.ai', mistralApi],
  ['chat', 'ollama.com', localApi],
  ['responses', 'api.openai.com', responsesApi],
  ['responses', 'api.deepseek.com', deepseekResponsesApi],
])('the loopback server for %s on %s', (name, host, api) => {
  it('takes the requests that were taken, and refuses those refused for their input', () => {
    const lines = recordings(name).filter((line) => line.host === host);
    const verdicts = lines.flatMap((line) => {
      const broken = brokenRules(api, line.request);
      const error = line.status === 200 ? undefined : errorOf(line);
      const isForInput =
        /^(input|messages)/.test(error?.param) || /tool output/.test(error?.message);
      return broken.length > 0 === isForInput
        ? []
        : [`${line.title}: ${broken.join() || error.message}`];
    });
    expect(lines.length).toBeGreaterThan(0);
    expect(verdicts).toEqual([]);
  });
});
