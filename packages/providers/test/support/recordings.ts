import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { readCorpus } from '../../../../test/support/corpus';
import { assistant, result, user } from './messages';

/**
 * The recorded replies of one API. Each line gains `title`; `payloads`, which holds its stream's
 * events or its one body, parsed; and `next`, the request that followed it and was accepted.
 */
export function recordings(api) {
  const lines = readCorpus('replies.jsonl').filter((line) => line.api === api);
  const byStep = new Map(lines.map((line) => [`${line.cassette} ${line.step}`, line]));
  return lines.map((line) => {
    const after = byStep.get(`${line.cassette} ${line.step + 1}`);
    const isFollowUp = after?.status === 200 && after.host === line.host;
    return {
      ...line,
      title: `${line.cassette.split('/').slice(-2).join('/')}, step ${line.step}`,
      payloads: payloadsOf(line),
      next: isFollowUp ? after.request : undefined,
    };
  });
}

function payloadsOf({ stream, body }) {
  const texts = stream ? [...body.matchAll(/^data:(.*)$/gm)].map(([, text]) => text) : [body];
  return texts.filter((text) => text.trim() !== '[DONE]').map((text) => JSON.parse(text));
}

/**
 * Gives `replay(line, request?)`, which serves a recorded reply on loopback to the model that
 * `modelAt(url, line)` makes. That gives the `reply` or the `error`, the `streamed` text, and
 * `sendBack()`: the body of our next request, once the reply has been stored and answered.
 */
export function replayer(modelAt) {
  let playing, lastBody;
  const server = createServer(async (request, response) => {
    lastBody = JSON.parse((await readText(request)) || 'null');
    const type = playing.stream ? 'text/event-stream' : 'application/json';
    response.writeHead(playing.status, { 'content-type': type }).end(playing.body);
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));

  return async function replay(line, request = {}) {
    const model = modelAt(`http://127.0.0.1:${server.address().port}`, line);
    const ask = (messages, onText) => {
      playing = line;
      const { signal } = new AbortController();
      return model
        .generate({
          messages,
          tools: [],
          signal,
          onText: line.stream ? onText : undefined,
          ...request,
        })
        .then(
          (reply) => ({ reply }),
          (error) => ({ error }),
        );
    };
    let streamed = '';
    const question = user('Go');
    const { reply, error } = await ask([question], (delta) => (streamed += delta));

    async function sendBack() {
      const calls = (reply.toolCalls ?? []).map((call, at) => ({ id: `call_${at}`, ...call }));
      const answers = calls.length > 0 ? calls.map(({ id }) => result(id, 'ok')) : [user('More')];
      const history = [question, assistant(reply.text, calls, reply.providerData), ...answers];
      lastBody = undefined;
      await ask(JSON.parse(JSON.stringify(history)), () => {});
      return lastBody;
    }
    return { reply, error, streamed, sendBack };
  };
}

/** Every value under one of these keys, at any depth. */
export function valuesAt(value, keys) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    keys.includes(key) && inner ? [inner] : valuesAt(inner, keys),
  );
}
