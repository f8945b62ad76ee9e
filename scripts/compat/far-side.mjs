// A loopback server that plays the three vendors and a small API. Each model calls `pay` as it was
// offered, and then answers with the result that it was sent.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';

const ARGUMENTS = { amount: 5, lines: [{ sku: 'kettle', quantity: 1 }] };
const LOGIN = `Basic ${Buffer.from('Åse:open sesame').toString('base64')}`;

const textOf = (content) => (typeof content === 'string' ? content : content[0].text);
const pay = (tools) => tools.find(({ name }) => name === 'pay').name;

const VENDORS = {
  openai({ messages, tools }) {
    const result = messages.find(({ role }) => role === 'tool');
    const name = pay(tools.map((tool) => tool.function));
    const call = {
      id: 'c1',
      type: 'function',
      function: { name, arguments: JSON.stringify(ARGUMENTS) },
    };
    const message = result
      ? { content: textOf(result.content) }
      : { content: null, tool_calls: [call] };
    const finish_reason = result ? 'stop' : 'tool_calls';
    return { choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }] };
  },

  anthropic({ messages, tools, stream }) {
    const result = messages
      .flatMap(({ content }) => content)
      .find(({ type }) => type === 'tool_result');
    const block = result
      ? { type: 'text', text: textOf(result.content) }
      : { type: 'tool_use', id: 'toolu_1', name: pay(tools), input: ARGUMENTS };
    const stop_reason = result ? 'end_turn' : 'tool_use';
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: 'msg_1', type: 'message', role: 'assistant', usage };
    if (!stream) return { ...message, content: [block], stop_reason };
    const delta = result
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(ARGUMENTS) };
    return [
      { type: 'message_start', message: { ...message, content: [] } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: { ...block, ...(result ? { text: '' } : { input: {} }) },
      },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage },
      { type: 'message_stop' },
    ];
  },

  gemini({ contents, tools }) {
    const result = contents.flatMap(({ parts }) => parts).find((part) => part.functionResponse);
    const part = result
      ? { text: result.functionResponse.response.output }
      : { functionCall: { name: pay(tools[0].functionDeclarations), args: ARGUMENTS } };
    return { candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] };
  },
};

/** Gives the reply's type and content. */
async function answer({ url, method, headers }, body) {
  const vendor = VENDORS[url.split('/')[1]];
  if (vendor) {
    const reply = vendor(JSON.parse(body));
    if (!Array.isArray(reply)) return ['application/json', JSON.stringify(reply)];
    const events = reply.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return ['text/event-stream', events.join('')];
  }
  assert.equal(headers.authorization, LOGIN);
  if (method === 'GET') return ['text/plain', `Searched for ${body}`];
  const form = await new Response(body, { headers }).formData();
  return ['image/png', Buffer.from(await form.get('photo').arrayBuffer())];
}

export async function startFarSide() {
  const server = createServer(async (request, response) => {
    try {
      const [type, content] = await answer(request, Buffer.concat(await request.toArray()));
      response.writeHead(200, { 'content-type': type }).end(content);
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
