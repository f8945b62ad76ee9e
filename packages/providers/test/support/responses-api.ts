import { arraysHaveItems, hasPlainRoot, isOpenAiStrict } from './schema-rules';
import { argumentText, halves, isUnique } from './server';

const functions = ({ tools = [] }) => tools.filter(({ type }) => type === 'function');
const inputOf = ({ input }) => (Array.isArray(input) ? input : [{ role: 'user', content: input }]);
const partsOf = (body) => inputOf(body).flatMap(({ content, output }) => content ?? output ?? []);
const itemsOf = (body, type) => inputOf(body).filter((item) => item.type === type);
const callIds = (body, type) => itemsOf(body, type).map((item) => item.call_id);

const rules = {
  'tool names': (body) =>
    [...functions(body), ...itemsOf(body, 'function_call')].every(({ name }) =>
      /^[\w-]{1,128}$/.test(name),
    ),
  'a chosen tool is offered': (body) =>
    body.tool_choice?.type !== 'function' ||
    functions(body).some(({ name }) => name === body.tool_choice.name),
  'plain roots': (body) => functions(body).every(({ parameters }) => hasPlainRoot(parameters)),
  'arrays have items': (body) =>
    functions(body).every(({ parameters }) => arraysHaveItems(parameters)),
  'strict schemas': (body) =>
    functions(body).every((tool) => tool.strict === false || isOpenAiStrict(tool.parameters)),
  'some input': ({ input }) => input.length > 0,
  'each call has an output': (body) =>
    Boolean(body.previous_response_id ?? body.conversation) ||
    callIds(body, 'function_call').sort().join() ===
      callIds(body, 'function_call_output').sort().join(),
  'call ids': (body) =>
    callIds(body, 'function_call').every((id) => /^.{1,64}$/s.test(id)) &&
    isUnique(callIds(body, 'function_call')),
  'item ids are unique': (body) => isUnique(inputOf(body).flatMap(({ id }) => id ?? [])),
  'reasoning is intact': (body) =>
    itemsOf(body, 'reasoning').every(
      (item) => body.store !== false || item.encrypted_content === `OPAQUE-${item.id}`,
    ),
  'reasoning keeps its item': (body) =>
    inputOf(body).every(({ type, id }, index, input) => {
      if (type !== 'reasoning') return true;
      const next = input[index + 1];
      // Only in this server's own ids can a pair be seen.
      if (/^rs_\d{1,9}$/.test(id)) return next?.id?.includes(`_${id.slice(3)}_`);
      return next?.id || next?.type === 'function_call';
    }),
  'a file is a named document': (body) =>
    partsOf(body).every(
      ({ file_data, filename }) =>
        file_data === undefined ||
        (filename && /^data:(application|text)\/.+;base64,./.test(file_data)),
    ),
  'no stop strings': (body) => !('stop' in body),
};

function reply({ step, n }) {
  const reasoning = {
    type: 'reasoning',
    id: `rs_${n}`,
    summary: [],
    encrypted_content: `OPAQUE-rs_${n}`,
  };
  const content = [{ type: 'output_text', text: step.text, annotations: [] }];
  const message = {
    type: 'message',
    id: `msg_${n}_0`,
    role: 'assistant',
    status: 'completed',
    content,
  };
  const calls = step.calls.map((call, index) => ({
    type: 'function_call',
    id: `fc_${n}_${index}`,
    call_id: `call_${n}_${index}`,
    name: call.name,
    arguments: argumentText(call),
  }));
  const reason = { length: 'max_output_tokens', refused: 'content_filter' }[step.finish];
  return {
    object: 'response',
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: [
      ...(step.thinks ? [reasoning] : []),
      ...(step.text ? [{ ...message, ...(step.thinks && { phase: 'commentary' }) }] : []),
      ...calls,
    ],
    usage: { input_tokens: 100, output_tokens: 7, input_tokens_details: { cached_tokens: 60 } },
  };
}

function events(turn) {
  const response = reply(turn);
  const output = response.output.map(({ encrypted_content, ...item }) => item);
  return [
    [
      ...halves(turn.step.text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      ...response.output.map((item) => ({ type: 'response.output_item.done', item })),
    ],
    [{ type: `response.${response.status}`, response: { ...response, output } }],
  ];
}

export const responsesApi = { rules, reply, events };

export const deepseekResponsesApi = {
  ...responsesApi,
  rules: {
    ...rules,
    'reasoning is intact': (body) =>
      itemsOf(body, 'reasoning').every(
        (item) => item.content?.length > 0 || item.encrypted_content,
      ),
    'nothing parts a call from its output': (body) =>
      inputOf(body).every(
        ({ type }, index, input) =>
          type !== 'function_call' || /^function_call/.test(input[index + 1]?.type),
      ),
  },
};
