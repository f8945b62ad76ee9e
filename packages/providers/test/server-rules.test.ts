import {
  anthropic,
  chat,
  completions,
  connect,
  deepseek,
  gemini,
  local,
  responses,
} from './support/adapters';
import { deepseekResponses, groq, mistral } from './support/compatibles';
import { exchange, system, TOOLS, user } from './support/messages';

// A server that could not refuse would prove nothing, so each rule is broken here once.

const many = (count, item) => Array.from({ length: count }, () => item);
const stopStrings = (body) => (body.stop = many(5, 'x'));

const schemaBreaches = (toolOf) => ({
  'tool names': (body) => (toolOf(body).name = 'a.b'),
  'plain roots': (body) => (toolOf(body).parameters.anyOf = [{}]),
  'arrays have items': (body) => (toolOf(body).parameters.properties.query.type = 'array'),
  'strict schemas': (body) => (toolOf(body).strict = true),
});

const ZIP = 'data:application/zip;base64,UEsF';

const CHAT = {
  ...schemaBreaches((body) => body.tools[0].function),
  'one to 128 tools': (body) => (body.tools = many(129, body.tools[0])),
  'tool settings need tools': (body) =>
    Object.assign(body, { tools: undefined, tool_choice: 'auto' }),
  'a chosen tool is offered': (body) => (body.tool_choice = { function: { name: 'other' } }),
  'results follow calls': (body) => body.messages.pop(),
  'call ids': (body) => (body.messages[2].tool_calls[0].id = 'x'.repeat(41)),
  'no empty tool_calls': (body) => (body.messages[2].tool_calls = []),
  'content is given': (body) => delete body.messages[3].content,
  'images come from the user': (body) => (body.messages[3].content = [{ type: 'image_url' }]),
  'known parts': (body) => (body.messages[1].content = [{ type: 'input_audio' }]),
  'four stop strings': stopStrings,
  'stream options need a stream': (body) => (body.stream_options = {}),
};

const RESPONSES = {
  ...schemaBreaches((body) => body.tools[0]),
  'a chosen tool is offered': (body) => (body.tool_choice = { type: 'function', name: 'x' }),
  'some input': (body) => (body.input = []),
  'each call has an output': (body) => body.input.pop(),
  'call ids': (body) => body.input.push(...body.input.slice(2)),
  'item ids are unique': (body) => body.input.forEach((item) => (item.id = 'same')),
  'reasoning is intact': (body) => body.input.push({ type: 'reasoning', id: 'rs_1' }),
  'reasoning keeps its item': (body) => body.input.push({ type: 'reasoning', id: 'rs_1' }),
  'no stop strings': stopStrings,
  'a file is a named document': (body) =>
    (body.input[1].content = [{ filename: 'a.mp3', file_data: 'data:audio/mpeg;base64,SUQz' }]),
};

const image = (media_type) => ({ type: 'image', source: { type: 'base64', media_type } });
const inline = (mimeType) => ({ inlineData: { mimeType, data: 'AAAA' } });
const declaration = (body) => body.tools[0].functionDeclarations[0];

const BREACHES = new Map([
  [
    chat,
    {
      ...CHAT,
      'no foreign fields': (body) => (body.messages[2].reasoning_content = ''),
      'a file is a named PDF': (body) =>
        (body.messages[1].content = [
          { type: 'file', file: { filename: 'a.zip', file_data: ZIP } },
        ]),
      'o1-mini takes no system message': (body) => (body.model = 'o1-mini'),
      'tools need reasoning off': (body) => (body.model = 'gpt-5.6-sol'),
    },
  ],
  [
    deepseek,
    {
      ...CHAT,
      'reasoning comes back': (body) => delete body.messages[2].reasoning_content,
      'thinking is not forced to call': (body) => (body.tool_choice = 'required'),
      'all strict or none': (body) =>
        body.tools.push({ function: { ...body.tools[0].function, strict: true } }),
    },
  ],
  [
    local,
    {
      ...CHAT,
      'one system message, first': (body) => body.messages.push(body.messages[0]),
      'turns alternate': (body) => body.messages.push(body.messages[1]),
      'a choice is a word': (body) => (body.tool_choice = { function: { name: 'search' } }),
      'arguments parse': (body) => (body.messages[2].tool_calls[0].function.arguments = '{"a":'),
    },
  ],
  [
    completions,
    { 'a prompt and no tools': (body) => delete body.prompt, 'four stop strings': stopStrings },
  ],
  [groq, { ...CHAT, 'no foreign fields': (body) => (body.messages[2].channel = 'analysis') }],
  [
    mistral,
    {
      ...CHAT,
      'no foreign fields': (body) => (body.messages[2].reasoning = 'Hm.'),
      'call ids': (body) => (body.messages[2].tool_calls[0].id = 'call_1'),
      'images come from the user': (body) => (body.messages[3].content = [{ image_url: {} }]),
      'the model speaks after results': (body) => body.messages.push(body.messages[1]),
      'no stream options': (body) => (body.stream_options = {}),
    },
  ],
  [responses, RESPONSES],
  [
    deepseekResponses,
    {
      ...RESPONSES,
      'nothing parts a call from its output': (body) =>
        body.input.splice(3, 0, { role: 'assistant', content: 'Hm.' }),
    },
  ],
  [
    anthropic,
    {
      'tool names': (body) => (body.tools[0].name = 'a.b'),
      'field names': (body) => (body.tools[0].input_schema.properties.año = {}),
      'plain roots': (body) => (body.tools[0].input_schema.oneOf = [{}]),
      'strict schemas': (body) => (body.tools[0].strict = true),
      'strict budget': (body) => (body.tools = many(21, { ...body.tools[0], strict: true })),
      'max_tokens is given': (body) => delete body.max_tokens,
      'a system message needs a recent model': (body) =>
        body.messages.push({ role: 'system', content: 'Hi' }),
      'a chosen tool is offered': (body) => (body.tool_choice = { type: 'tool', name: 'other' }),
      'a thinking budget is not forced to call': (body) =>
        Object.assign(body, { tool_choice: { type: 'any' }, thinking: { type: 'enabled' } }),
      'later models take no forced tool_choice': (body) =>
        Object.assign(body, { tool_choice: { type: 'any' }, model: 'claude-opus-5-5' }),
      "a server's call is answered or left alone": (body) => {
        body.messages[1].content.unshift({ type: 'server_tool_use', id: 's1' });
        body.messages[2].content.push({ type: 'text', text: 'Hi' });
      },
      "a server's result or caller has its call": (body) =>
        body.messages[1].content.unshift({ type: 'web_search_tool_result', tool_use_id: 's1' }),
      'a citation has its page': (body) =>
        body.messages[1].content.unshift({ type: 'text', text: 'Hi', citations: [{ url: 'a' }] }),
      'waiting code needs its container': (body) =>
        (body.messages[1].content[0].caller = { tool_id: 's1' }),
      'the container has not expired': (body) => (body.container = 'container_expired'),
      'documents are PDF or text': (body) =>
        body.messages[0].content.push({
          type: 'document',
          source: { type: 'base64', media_type: 'application/zip' },
        }),
      'no reply ends in thinking': (body) => body.messages[1].content.push({ type: 'thinking' }),
      'ends with the user': (body) => body.messages.push({ role: 'assistant', content: 'Hi' }),
      'results come first in the next message': (body) =>
        body.messages[2].content.unshift({ type: 'text', text: 'Hi' }),
      'call ids': (body) => (body.messages[1].content[0].id = 'a.b'),
      'inputs are objects': (body) => (body.messages[1].content[0].input = '{'),
      'nothing is blank': (body) => (body.messages[0].content = ' '),
      'errors are text': (body) =>
        Object.assign(body.messages[2].content[0], {
          is_error: true,
          content: [image('image/png')],
        }),
      'image types': (body) => body.messages[0].content.push(image('image/svg+xml')),
      'whole characters': (body) => (body.messages[0].content = '\ud83d'),
      'four cache marks': (body) => (body.system = many(5, body.system[0])),
      'thinking keeps its prefix': (body) =>
        body.messages[1].content.unshift({ type: 'thinking', signature: 'stale' }),
    },
  ],
  [
    gemini,
    {
      'tool names': (body) => (declaration(body).name = '1st'),
      '512 tools': (body) => (body.tools[0].functionDeclarations = many(513, declaration(body))),
      'object roots': (body) => (declaration(body).parametersJsonSchema.type = 'string'),
      'a loop of references can be left': (body) =>
        (declaration(body).parametersJsonSchema.$defs = {
          A: { required: ['next'], properties: { next: { $ref: '#/$defs/A' } } },
        }),
      'parameters is a small subset': (body) =>
        (declaration(body).parameters = { exclusiveMinimum: 0 }),
      'roles are user and model': (body) => (body.contents[0].role = 'system'),
      'ends with the user': (body) =>
        body.contents.push({ role: 'model', parts: [{ text: 'Hi' }] }),
      'nothing is empty': (body) => (body.contents[0].parts = []),
      'calls follow the user': (body) => body.contents.shift(),
      'results match calls': (body) => body.contents[2].parts.push(body.contents[2].parts[0]),
      'results stand alone': (body) => body.contents[2].parts.push({ text: 'Hi' }),
      'arguments and responses are objects': (body) =>
        (body.contents[2].parts[0].functionResponse.response = 'Hi'),
      'each step is signed': (body) => delete body.contents[1].parts[0].thoughtSignature,
      'old models take no image in a result': (body) =>
        (body.contents[2].parts[0].functionResponse.parts = []),
      'a result holds only images and PDF': (body) =>
        (body.contents[2].parts[0].functionResponse.parts = [inline('audio/wav')]),
      'file types': (body) => body.contents[0].parts.push(inline('application/zip')),
      'a choice needs its tools': (body) =>
        (body.toolConfig = { functionCallingConfig: { mode: 'ANY', allowedFunctionNames: ['x'] } }),
      'no forced function calling beside a JSON answer': (body) => {
        body.toolConfig = { functionCallingConfig: { mode: 'ANY' } };
        body.generationConfig = { responseMimeType: 'application/json' };
      },
      "search beside our tools shows the server's calls": (body) =>
        body.tools.push({ googleSearch: {} }),
      'five stop strings': (body) => (body.generationConfig = { stopSequences: many(6, 'x') }),
    },
  ],
]);

describe.each([...BREACHES.keys()])('the server for $name', (adapter) => {
  it.each(Object.keys(adapter.api.rules))('answers 400 to a breach of: %s', async (rule) => {
    const { ask, requests, url, refusals } = await connect(adapter);
    if (adapter === completions) await ask([user('Go')]);
    else await ask([system('Rules'), user('Go'), ...exchange('c1', 'Found')], { tools: TOOLS });

    BREACHES.get(adapter)[rule](requests[0]);
    const response = await fetch(`${url}/${rule.startsWith('old') ? 'gemini-2.5' : 'new'}`, {
      method: 'POST',
      body: JSON.stringify(requests[0]),
    });
    expect(response.status).toBe(400);
    expect(refusals).toContain(rule);
  });
});
