import { textOf } from './helpers';

const argumentsOf = (call) =>
  typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments);

/** All that a request says, in order: the text of its messages, and its calls. */
export const sentText = ({ messages }) =>
  messages
    .map(
      (message) =>
        textOf(message) +
        (message.toolCalls ?? []).map((call) => call.name + argumentsOf(call)).join(''),
    )
    .join('');

export function sharedStart(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The share of all characters that repeat the start of the request before, from `from` on. */
export function reuseOf(texts, from = 0) {
  let [repeated, sent] = [0, 0];
  for (let at = from; at < texts.length; at++) {
    repeated += sharedStart(texts[at], texts[at - 1] ?? '');
    sent += texts[at].length;
  }
  return repeated / sent;
}

/** A model that plays a generator: it yields a reply, and gets the request that follows it. */
export function playing(script) {
  const requests = [];
  let steps;
  const generate = async (request) => {
    requests.push(request);
    const { value, done } = steps ? steps.next(request) : (steps = script(request)).next();
    if (done) steps = undefined;
    return done ? { text: value ?? 'done' } : value;
  };
  return { generate, requests };
}

export const lastResult = ({ messages }) =>
  textOf(messages.findLast(({ role }) => role === 'tool'));

export const call = (name, args = {}, id?) => ({ toolCalls: [{ id, name, arguments: args }] });

/** Reads a whole text as a model would, page by page. */
export function* readWhole(id) {
  let text = '';
  for (let offset = 0; ;) {
    const page = lastResult(yield call('read_result', { call_id: id, offset }));
    const end = page.indexOf('\n');
    text += page.slice(end + 1);
    const next = /Next offset: (\d+)/.exec(page.slice(0, end));
    if (!next) return text;
    offset = Number(next[1]);
  }
}

/** The ids that a search gives, best first. */
export function* searchIds(query, limit?) {
  const found = lastResult(yield call('search_history', { query, limit }));
  return [...found.matchAll(/^- (\S+): /gm)].map(([, id]) => id);
}
