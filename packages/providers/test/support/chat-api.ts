import { arraysHaveItems, hasPlainRoot, isOpenAiStrict } from './schema-rules';
import { argumentText, halves, isObject, isUnique } from './server';

const functions = ({ tools = [] }) => tools.map((tool) => tool.function);
const callsOf = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? []);
const partsOf = ({ content }) => (Array.isArray(content) ? content : []);
const allParts = ({ messages }) => messages.flatMap(partsOf);
const takesParts =
  (...types) =>
  (body) =>
    allParts(body).every(({ type }) => types.includes(type));
const takesFields =
  (...fields) =>
  ({ messages }) =>
    messages.flatMap(Object.keys).every((field) => [...MESSAGE_FIELDS, ...fields].includes(field));
const MESSAGE_FIELDS = ['role', 'content', 'name', 'tool_calls', 'tool_call_id'];
const PDF_URL = /^data:application\/pdf;base64,./;
const NAME = /^[\w-]{1,64}$/;

const rules = {
  'tool names': (body) =>
    [...functions(body), ...callsOf(body).map((call) => call.function)].every(({ name }) =>
      NAME.test(name),
    ),
  'one to 128 tools': ({ tools }) => !tools || (tools.length > 0 && tools.length <= 128),
  'tool settings need tools': (body) =>
    Boolean(body.tools) || !('tool_choice' in body || 'parallel_tool_calls' in body),
  'a chosen tool is offered': (body) =>
    !isObject(body.tool_choice) ||
    functions(body).some(({ name }) => name === body.tool_choice.function?.name),
  'plain roots': (body) => functions(body).every(({ parameters }) => hasPlainRoot(parameters)),
  'arrays have items': (body) =>
    functions(body).every(({ parameters }) => arraysHaveItems(parameters)),
  'strict schemas': (body) =>
    functions(body).every((tool) => !tool.strict || isOpenAiStrict(tool.parameters)),
  'results follow calls': ({ messages }) => {
    let open = [];
    for (const message of messages) {
      if (message.role === 'tool' ? !open.includes(message.tool_call_id) : open.length > 0)
        return false;
      open =
        message.role === 'tool'
          ? open.filter((id) => id !== message.tool_call_id)
          : (message.tool_calls ?? []).map(({ id }) => id);
    }
    return open.length === 0;
  },
  'call ids': (body) =>
    callsOf(body).every(({ id }) => id?.length <= 40) &&
    isUnique(callsOf(body).map(({ id }) => id)),
  'no empty tool_calls': ({ messages }) =>
    messages.every(({ tool_calls }) => tool_calls?.length !== 0),
  'content is given': ({ messages }) =>
    messages.length > 0 && messages.every((one) => one.content?.length > 0 || one.tool_calls),
  'images come from the user': ({ messages }) =>
    messages.every(
      (one) => one.role === 'user' || partsOf(one).every(({ type }) => type === 'text'),
    ),
  'four stop strings': ({ stop }) => !(stop?.length > 4),
  'stream options need a stream': (body) => !body.stream_options || body.stream,
};

const REASONS = { length: 'length', refused: 'content_filter' };
const usage = {
  prompt_tokens: 100,
  completion_tokens: 7,
  prompt_tokens_details: { cached_tokens: 60 },
};
const finishOf = (step) => REASONS[step.finish] ?? (step.calls.length ? 'tool_calls' : 'stop');

const toolCall = (n) => (call, index) => ({
  id: `call_${n}_${index}`,
  type: 'function',
  function: { name: call.name, arguments: argumentText(call) },
});

const writers = (reasoningField, { alwaysCounts = false } = {}) => ({
  lastFrame: 'data: [DONE]\n\n',
  reply({ step, n }) {
    const message = {
      role: 'assistant',
      content: step.text || null,
      ...(step.thinks && reasoningField && { [reasoningField]: `OPAQUE-${n}` }),
      ...(step.calls.length > 0 && { tool_calls: step.calls.map(toolCall(n)) }),
    };
    return { choices: [{ index: 0, message, finish_reason: finishOf(step) }], usage };
  },
  events({ step, n, body }) {
    const thoughts = step.thinks && reasoningField ? halves(`OPAQUE-${n}`) : [];
    const deltas = [
      ...thoughts.map((piece) => ({ [reasoningField]: piece })),
      ...halves(step.text).map((content) => ({ content })),
      ...step.calls
        .map(toolCall(n))
        .flatMap(({ id, function: { name, arguments: text } }, index) => [
          { tool_calls: [{ index, id, function: { name, arguments: '' } }] },
          ...halves(text).map((piece) => ({
            tool_calls: [{ index, function: { arguments: piece } }],
          })),
        ]),
    ];
    return [
      deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      [
        { choices: [{ index: 0, delta: {}, finish_reason: finishOf(step) }] },
        ...(alwaysCounts || body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
      ],
    ];
  },
});

export const chatApi = {
  ...writers(undefined),
  rules: {
    ...rules,
    'no foreign fields': takesFields('refusal'),
    'known parts': (body) =>
      takesParts(
        'text',
        'image_url',
        'file',
        ...(/audio/.test(body.model) ? ['input_audio'] : []),
      )(body),
    'a file is a named PDF': (body) =>
      allParts(body).every(
        ({ file }) => !file || file.file_id || (file.filename && PDF_URL.test(file.file_data)),
      ),
    'o1-mini takes no system message': ({ model, messages }) =>
      model !== 'o1-mini' || messages.every(({ role }) => role !== 'system'),
    'tools need reasoning off': (body) =>
      !body.model.startsWith('gpt-5.6') || !body.tools || body.reasoning_effort === 'none',
  },
};

export const deepseekApi = {
  ...writers('reasoning_content'),
  rules: {
    ...rules,
    'reasoning comes back': ({ tools, messages }) =>
      !tools ||
      messages.every(
        (one) => one.role !== 'assistant' || typeof one.reasoning_content === 'string',
      ),
    'thinking is not forced to call': ({ tool_choice = 'auto', thinking }) =>
      thinking?.type === 'disabled' || ['auto', 'none'].includes(tool_choice),
    'all strict or none': (body) =>
      new Set(functions(body).flatMap(({ strict }) => strict ?? [])).size <= 1,
    'known parts': (body) =>
      takesParts('text', ...(body.model === 'deepseek-v4-pro' ? [] : ['image_url']))(body),
  },
};

export const groqApi = {
  ...writers('reasoning'),
  rules: {
    ...rules,
    'no foreign fields': takesFields('reasoning'),
    'known parts': takesParts('text', 'image_url'),
  },
};

export const mistralApi = {
  ...writers(undefined, { alwaysCounts: true }),
  rules: {
    ...rules,
    'no foreign fields': takesFields('prefix'),
    'known parts': takesParts('text', 'image_url', 'document_url', 'thinking'),
    'images come from the user': ({ messages }) =>
      messages.every((one) => one.role === 'user' || !partsOf(one).some((part) => part.image_url)),
    'call ids': (body) =>
      rules['call ids'](body) && callsOf(body).every(({ id }) => /^[a-z\d]{9}$/i.test(id)),
    'the model speaks after results': ({ messages }) =>
      !/t[us]|a$/.test(messages.map(({ role }) => role[0]).join('')),
    'no stream options': (body) => !body.stream_options,
  },
};

function parsesToObject(text) {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}

/** Ollama, vLLM or llama.cpp, with one of the stricter chat templates. */
export const localApi = {
  ...writers('reasoning'),
  rules: {
    ...rules,
    'one system message, first': ({ messages }) =>
      messages.slice(1).every(({ role }) => role !== 'system'),
    'turns alternate': ({ messages }) =>
      /^s?u(at+|au)*$/.test(
        messages.map(({ role }, index) => (role === 'system' && index > 0 ? '' : role[0])).join(''),
      ),
    'known parts': takesParts('text', 'image_url'),
    'a choice is a word': ({ tool_choice }) => !isObject(tool_choice),
    'arguments parse': (body) =>
      callsOf(body).every((call) => parsesToObject(call.function.arguments)),
  },
};

export const completionsApi = {
  lastFrame: 'data: [DONE]\n\n',
  rules: {
    'a prompt and no tools': (body) => typeof body.prompt === 'string' && !body.tools,
    'four stop strings': rules['four stop strings'],
  },
  reply: ({ step }) => ({
    choices: [{ index: 0, text: step.text, finish_reason: finishOf(step) }],
    usage,
  }),
  events: ({ step, body }) => [
    halves(step.text).map((text) => ({ choices: [{ index: 0, text, finish_reason: null }] })),
    [
      { choices: [{ index: 0, text: '', finish_reason: finishOf(step) }] },
      ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
    ],
  ],
};
