import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';

export const ANY_FIELDS = { type: 'object', properties: {} };

/** A reply with these calls, each `[name, arguments, id]`. */
export const calls = (...list) => ({
  toolCalls: list.map(([name, args = {}, id]) => ({ id, name, arguments: args })),
});

export const tool = (name, run, options = {}) =>
  defineTool({ name, description: name, params: ANY_FIELDS, mergeContext: true, run, ...options });

export const registryOf = (...tools) => new ToolRegistry().register(tools);

/** A chain on a scripted model, with the model's requests beside it. */
export function scripted(
  name,
  replies,
  { tools = [], llm = {}, LLM = ChatLLM, Kind = Chain, ...options } = {},
) {
  const model = scriptedModel(replies);
  const registry = Array.isArray(tools) ? registryOf(...tools) : tools;
  const chain = new Kind({ name, llm: new LLM({ model, ...llm }), tools: registry, ...options });
  return Object.assign(chain, { requests: model.requests });
}

export const textOf = ({ content }) =>
  typeof content === 'string' ? content : content.map((part) => part.text ?? '<image>').join('|');

export const lines = ({ messages }) =>
  messages.map((message) => `${message.role}: ${textOf(message)}`);

export const allText = (request) => lines(request).join('\n');

export const results = (messages) => messages.filter(({ role }) => role === 'tool').map(textOf);

export const metaOf = (record) => JSON.parse(record.additionalKwargs.__trace_meta);

export const headerOf = ({ messages }) =>
  messages.findLast((message) => message.role === 'system' && textOf(message).includes('span='));

export const spanIdOf = (request, chainName) =>
  new RegExp(`${chainName} \\(span=(\\w+)`).exec(textOf(headerOf(request)))[1];

export const never = () => new Promise(() => {});

export const nextTurn = () => new Promise(setImmediate);

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

export async function collect(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}

/** Each call is followed directly by its one result, and no id is used twice. */
export function expectWellFormed({ messages }) {
  const open = [];
  const ids = [];
  for (const message of messages) {
    expect(message.role === 'tool' ? message.toolCallId : undefined).toBe(open.shift());
    for (const { id } of message.toolCalls ?? []) {
      expect(id).toMatch(/./);
      open.push(id);
      ids.push(id);
    }
  }
  expect(open).toEqual([]);
  expect(new Set(ids).size).toBe(ids.length);
}

let exchanges = 0;

/** The two records of one call in a span. */
export function exchange(span, text, { parent = null, name = span, at = ++exchanges, id } = {}) {
  const callId = id ?? `c${++exchanges}`;
  const meta = { span_id: span, parent_span_id: parent, chain_name: name, state: 'succeeded' };
  const shared = { createdAt: at, additionalKwargs: { __trace_meta: JSON.stringify(meta) } };
  const toolCalls = [{ id: callId, name: 'f', arguments: '{}' }];
  return [
    { id: `a${++exchanges}`, role: 'assistant', content: '', toolCalls, ...shared },
    { id: `t${exchanges}`, role: 'tool', content: text, toolCallId: callId, ...shared },
  ];
}

/** The options of a resume that approves all that is pending. */
export const approving = ({ pending }) => ({
  decisions: Object.fromEntries(pending.map(({ callId }) => [callId, { approved: true }])),
});
