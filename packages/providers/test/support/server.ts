import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

/*
 * A loopback stand-in for a vendor. An `api` has `rules`, each of which says whether a request
 * keeps it, and writes a step as a whole `reply` or as stream `events`. A step is
 * `{ text?, calls?: [{ name, args }], thinks?, finish?: 'length' | 'refused' }`, or has a `status`
 * and `message` to fail with, `raw` events or body, or a `fault`: `dies`, `hangs` or `no finish`.
 */
export async function startServer(api, steps = []) {
  const script = [...steps];
  const state = { requests: [], refusals: [], script };
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await readText(request));
    state.requests.push(body);
    server.emit('asked', response);
    const broken = brokenRules(api, body, request.url);
    state.refusals.push(...broken);
    if (broken.length > 0) return fail(response, 400, `Broken: ${broken.join('; ')}`);

    const step = { text: '', calls: [], ...(script.shift() ?? { text: 'Done.' }) };
    if (step.status) return fail(response, step.status, step.message ?? 'Try again later.');
    const turn = { step, body, n: state.requests.length };
    if (body.stream || request.url.includes('alt=sse')) return stream(response, api, turn);
    if (step.fault === 'hangs') return;
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify(step.raw ?? api.reply(turn)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    ...state,
    url: `http://127.0.0.1:${server.address().port}`,
    nextRequest: async () => (await once(server, 'asked'))[0],
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}

export function brokenRules(api, body, url = '') {
  return Object.keys(api.rules).filter((rule) => !api.rules[rule](body, url));
}

function fail(response, code, message) {
  response.writeHead(code, { 'content-type': 'application/json', 'retry-after-ms': '1' });
  response.end(JSON.stringify({ error: { code, message } }));
}

function stream(response, api, turn) {
  const { raw, fault } = turn.step;
  const [content, ending] = raw ? [raw, []] : api.events(turn);
  const frames = [...content, ...(fault ? [] : ending)].map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (fault === 'dies') response.write(frames.join(''), () => response.destroy());
  else if (fault === 'hangs') response.write(frames.join(''));
  else response.end(frames.join('') + (api.lastFrame ?? ''));
}

export const halves = (text) =>
  [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);
export const argumentText = ({ args = {} }) =>
  typeof args === 'string' ? args : JSON.stringify(args);
export const isUnique = (values) => new Set(values).size === values.length;
export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
