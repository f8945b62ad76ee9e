import { createHash } from 'node:crypto';
import { fitsAnthropicBudget, hasPlainRoot, isAnthropicStrict } from './schema-rules';
import { argumentText, halves, isObject, isUnique } from './server';

const blocksIn = ({ content = [] } = {}) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const ofType = (messages, type) =>
  messages.flatMap(blocksIn).filter((block) => block.type === type);
const ownTools = ({ tools = [] }) => tools.filter((tool) => tool.input_schema);
const strictSchemas = (body) =>
  ownTools(body).flatMap((tool) => (tool.strict ? [tool.input_schema] : []));
const withResults = ({ messages }) => [...messages, ...ofType(messages, 'tool_result')];

/** A signature covers the tools, the system text and the messages before it, but no cache marks. */
export function signatureOver({ tools, system, messages }, length = messages.length) {
  const prefix = JSON.stringify([tools, system, messages.slice(0, length)], (key, value) =>
    key === 'cache_control' ? undefined : value,
  );
  return `OPAQUE-${createHash('sha256').update(prefix).digest('hex')}`;
}

const rules = {
  'tool names': (body) =>
    [...ownTools(body), ...ofType(body.messages, 'tool_use')].every(({ name }) =>
      /^[\w-]{1,128}$/.test(name),
    ),
  'field names': (body) =>
    ownTools(body)
      .flatMap((tool) => Object.keys(tool.input_schema.properties ?? {}))
      .every((name) => /^[\w.-]{1,64}$/.test(name)),
  'plain roots': (body) => ownTools(body).every((tool) => hasPlainRoot(tool.input_schema)),
  'strict schemas': (body) => strictSchemas(body).every(isAnthropicStrict),
  'strict budget': (body) => fitsAnthropicBudget(strictSchemas(body)),
  'max_tokens is given': (body) => body.max_tokens > 0,
  'no system role': ({ messages }) => messages.every(({ role }) => role !== 'system'),
  'starts and ends with the user': ({ messages }) =>
    messages[0]?.role === 'user' &&
    (messages.at(-1).role === 'user' ||
      blocksIn(messages.at(-1)).at(-1).type === 'server_tool_use'),
  'results come first in the next message': ({ messages }) =>
    [undefined, ...messages].every((message, index) => {
      const ids = ofType([message], 'tool_use').map(({ id }) => id);
      const leading = blocksIn(messages[index])
        .slice(0, ids.length)
        .map((block) => block.tool_use_id);
      return (
        ids.join() === leading.join() &&
        ofType([messages[index]], 'tool_result').length === ids.length
      );
    }),
  'call ids': ({ messages }) => {
    const ids = ofType(messages, 'tool_use').map(({ id }) => id);
    return ids.every((id) => /^[\w-]+$/.test(id)) && isUnique(ids);
  },
  'inputs are objects': ({ messages }) =>
    ofType(messages, 'tool_use').every(({ input }) => isObject(input)),
  'nothing is blank': (body) =>
    body.messages.every((one) => blocksIn(one).length > 0) &&
    ofType(withResults(body), 'text').every(({ text }) => text.trim()),
  'errors are text': ({ messages }) =>
    ofType(messages, 'tool_result').every(
      (one) => !one.is_error || (blocksIn(one).length > 0 && ofType([one], 'image').length === 0),
    ),
  'image types': (body) =>
    ofType(withResults(body), 'image').every(({ source }) =>
      /^image\/(png|jpeg|gif|webp)$/.test(source.media_type),
    ),
  'whole characters': (body) => !/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body)),
  'four cache marks': (body) => JSON.stringify(body).split('"cache_control":').length <= 5,
  'thinking keeps its prefix': (body) =>
    body.messages.every((message, index) =>
      ofType([message], 'thinking').every(
        ({ signature }) => signature === signatureOver(body, index),
      ),
    ),
};

const usage = {
  input_tokens: 30,
  cache_read_input_tokens: 60,
  cache_creation_input_tokens: 10,
  output_tokens: 7,
};
const reasonOf = (step) =>
  ({ length: 'max_tokens', refused: 'refusal' })[step.finish] ??
  (step.calls.length ? 'tool_use' : 'end_turn');

function blocksOf({ step, body, n }) {
  return [
    ...(step.thinks
      ? [{ type: 'thinking', thinking: 'Hmm.', signature: signatureOver(body) }]
      : []),
    ...(step.text ? [{ type: 'text', text: step.text }] : []),
    ...step.calls.map((call, index) => ({
      type: 'tool_use',
      id: `toolu_${n}_${index}`,
      name: call.name,
      input: call.args ?? {},
    })),
  ];
}

function blockEvents(block, index) {
  const [start, deltas] = {
    thinking: () => [
      { thinking: '', signature: '' },
      [
        ...halves(block.thinking).map((thinking) => ({ type: 'thinking_delta', thinking })),
        { type: 'signature_delta', signature: block.signature },
      ],
    ],
    text: () => [{ text: '' }, halves(block.text).map((text) => ({ type: 'text_delta', text }))],
    tool_use: () => [
      { input: {} },
      halves(argumentText({ args: block.input })).map((partial_json) => ({
        type: 'input_json_delta',
        partial_json,
      })),
    ],
  }[block.type]();
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...start } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

export const anthropicApi = {
  rules,
  reply: (turn) => ({
    type: 'message',
    role: 'assistant',
    content: blocksOf(turn),
    stop_reason: reasonOf(turn.step),
    usage,
  }),
  events: (turn) => [
    [
      { type: 'message_start', message: { content: [], usage: { ...usage, output_tokens: 1 } } },
      ...blocksOf(turn).flatMap(blockEvents),
    ],
    [
      {
        type: 'message_delta',
        delta: { stop_reason: reasonOf(turn.step) },
        usage: { input_tokens: null, output_tokens: 7 },
      },
      { type: 'message_stop' },
    ],
  ],
};
