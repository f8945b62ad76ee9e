import { wireFormat } from 'toolwright/kit';
import { chat, connect, deepseek, local, responses } from './support/adapters';
import { tool, user } from './support/messages';

const tools = [tool('search'), tool('orders.refund')];
const name = wireFormat('openai-chat').writeName('orders.refund');
const NAMED = { name: 'orders.refund' };
const BOTH = ['search', name];
const llama = { server: 'llama.cpp' };

it.each([
  ['OpenAI', undefined, chat, {}, undefined, BOTH],
  ['OpenAI', 'required', chat, {}, 'required', BOTH],
  ['OpenAI', 'none', chat, { settings: { tool_choice: 'required' } }, 'none', BOTH],
  ['OpenAI', NAMED, chat, {}, { type: 'function', function: { name } }, BOTH],
  ['Responses', 'required', responses, {}, 'required', BOTH],
  ['Responses', 'none', responses, {}, 'none', BOTH],
  ['Responses', NAMED, responses, {}, { type: 'function', name }, BOTH],
  ['llama.cpp', 'none', local, llama, 'none', BOTH],
  ['llama.cpp', NAMED, local, llama, 'required', [name]],
  ['DeepSeek', 'required', deepseek, {}, 'auto', BOTH],
  ['DeepSeek', NAMED, deepseek, {}, 'auto', [name]],
  ['Ollama', 'none', local, {}, undefined, undefined],
  ['Ollama', NAMED, local, {}, 'auto', [name]],
])('tells %s the choice %j', async (_, toolChoice, adapter, options, sent, offered) => {
  const { ask, requests } = await connect(adapter, [{ text: 'Hm.', thinks: true }], options);
  await ask([user('Hello')], { tools, toolChoice });
  expect(requests[0].tool_choice).toEqual(sent);
  expect(requests[0].tools?.map((one) => (one.function ?? one).name)).toEqual(offered);
});
