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

const isForced = ({ tool_choice }) => ['any', 'tool'].includes(tool_choice?.type);
const isServerCall = ({ type }) => /^(server|mcp)_tool_use$/.test(type);
const isThought = ({ type }) => /thinking$/.test(type);
const allBlocks = ({ messages }) => messages.flatMap(blocksIn);
const isPending = (call, body) => !allBlocks(body).some((one) => one.tool_use_id === call.id);
const calledByCode = (body) =>
  ofType(body.messages, 'tool_use').filter((one) => one.caller?.tool_id);

/** Up to its result, only our results and the calls that its code makes may follow a server's call. */
function isLeftAlone(call, later) {
  const end = later.findIndex((one) => blocksIn(one).some((b) => b.tool_use_id === call.id));
  return (end < 0 ? later : later.slice(0, end)).every((message) =>
    message.role === 'user'
      ? blocksIn(message).every(({ type }) => type === 'tool_result')
      : blocksIn(message).some(({ caller }) => caller?.tool_id === call.id),
  );
}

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
  'a system message needs a recent model': ({ messages, model }) =>
    /opus-4-8|[a-z]-5/.test(model) || messages.every(({ role }) => role !== 'system'),
  'a chosen tool is offered': ({ tool_choice, tools = [] }) =>
    !tool_choice ||
    tools.some(({ name }) => tool_choice.type !== 'tool' || name === tool_choice.name),
  'a thinking budget is not forced to call': (body) =>
    !isForced(body) || body.thinking?.type !== 'enabled',
  'later models take no forced tool_choice': (body) =>
    !isForced(body) || !/[a-z]-5-\d\b|^latest$/.test(body.model),
  "a server's call is answered or left alone": ({ messages }) =>
    messages.every((message, index) =>
      blocksIn(message)
        .filter((block) => isServerCall(block) && isPending(block, { messages: [message] }))
        .every((call) => isLeftAlone(call, messages.slice(index + 1))),
    ),
  "a server's result or caller has its call": (body) =>
    allBlocks(body).every((block, index, all) => {
      const id = /._tool_result$/.test(block.type) ? block.tool_use_id : block.caller?.tool_id;
      return !id || all.slice(0, index).some((one) => one.id === id);
    }),
  'a citation has its page': (body) =>
    allBlocks(body)
      .flatMap(({ citations }) => citations ?? [])
      .every(({ url }) =>
        ofType(body.messages, 'web_search_tool_result').some(({ content }) =>
          [content].flat().some((page) => page.url === url),
        ),
      ),
  'waiting code needs its container': (body) =>
    Boolean(body.container) ||
    calledByCode(body).every(({ caller }) => !isPending({ id: caller.tool_id }, body)),
  'the container has not expired': ({ container }) => container !== 'container_expired',
  'documents are PDF or text': (body) =>
    ofType(withResults(body), 'document').every(
      ({ source }) =>
        source.type !== 'base64' || (source.media_type === 'application/pdf' && source.data),
    ),
  'no reply ends in thinking': ({ messages }) =>
    messages.every((message) => !blocksIn(message).slice(-1).some(isThought)),
  'ends with the user': ({ messages }) =>
    messages.length > 0 &&
    (messages.at(-1).role !== 'assistant' ||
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
    withResults(body)
      .map(blocksIn)
      .every((blocks) =>
        blocks.every(
          ({ type, text }, at) =>
            type !== 'text' ||
            text.trim() ||
            (blocks.slice(0, at).some(isThought) && blocks.slice(at).some(isThought)),
        ),
      ),
  'errors are text': ({ messages }) =>
    ofType(messages, 'tool_result').every(
      (one) =>
        !one.is_error ||
        (blocksIn(one).length > 0 && blocksIn(one).every(({ type }) => type === 'text')),
    ),
  'image types': (body) =>
    ofType(withResults(body), 'image').every(
      ({ source }) =>
        source.type !== 'base64' || /^image\/(png|jpeg|gif|webp)$/.test(source.media_type),
    ),
  'whole characters': (body) => !/(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body)),
  'four cache marks': (body) => JSON.stringify(body).split('"cache_control":').length <= 5,
  'thinking keeps its prefix': (body) =>
    /[a-z]-4/.test(body.model) ||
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
  ({ length: 'max_tokens', refused: 'refusal', paused: 'pause_turn' })[step.finish] ??
  (step.calls.length ? 'tool_use' : 'end_turn');

function blocksOf({ step, body, n }) {
  return [
    ...(step.thinks
      ? [{ type: 'thinking', thinking: 'Hmm.', signature: signatureOver(body) }]
      : []),
    ...(step.blocks ?? []),
    ...(step.text ? [{ type: 'text', text: step.text }] : []),
    ...step.calls.map((call, index) => ({
      type: 'tool_use',
      id: `toolu_${n}_${index}`,
      name: call.name,
      input: call.args ?? {},
      caller: call.caller ?? { type: 'direct' },
    })),
  ];
}

function piecesOf(block) {
  if (block.type === 'thinking') {
    const thoughts = halves(block.thinking).map((thinking) => ({
      type: 'thinking_delta',
      thinking,
    }));
    const signature = { type: 'signature_delta', signature: block.signature };
    return [{ thinking: '', signature: '' }, [...thoughts, signature]];
  }
  if (block.type === 'text') {
    const cited = (block.citations ?? []).map((citation) => ({
      type: 'citations_delta',
      citation,
    }));
    const texts = halves(block.text).map((text) => ({ type: 'text_delta', text }));
    return [{ text: '', citations: block.citations && [] }, [...cited, ...texts]];
  }
  if (!block.input) return [{}, []];
  const json = halves(argumentText({ args: block.input }));
  return [{ input: {} }, json.map((partial_json) => ({ type: 'input_json_delta', partial_json }))];
}

function blockEvents(block, index) {
  const [start, deltas] = piecesOf(block);
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...start } },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** A step may also have `blocks`, which come before its text, and a `container`. */
export const anthropicApi = {
  rules,
  reply: (turn) => ({
    type: 'message',
    role: 'assistant',
    content: blocksOf(turn),
    stop_reason: reasonOf(turn.step),
    container: turn.step.container,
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
        delta: { stop_reason: reasonOf(turn.step), container: turn.step.container },
        usage: { input_tokens: null, output_tokens: 7 },
      },
      { type: 'message_stop' },
    ],
  ],
};
