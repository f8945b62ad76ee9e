import type OpenAI from 'openai';
import { createIntermediate, parseToolCalls, ToolRegistry, toResultMessages } from 'toolwright';
import { CheckStock } from './tools';

const registry = new ToolRegistry().register(CheckStock);

export async function ask(client: OpenAI, model: string, input: string) {
  const intermediate = createIntermediate({ input });
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: input }];
  while (intermediate.thinkTimes++ < 10) {
    const note = registry.renderPrompts('chat', { intermediate }).after_intermediate_msg_prompt;
    const response = await client.chat.completions.create({
      model,
      messages:
        typeof note === 'string' ? [...messages, { role: 'system', content: note }] : messages,
      tools: registry.getSchemas('openai-chat', { strict: true }),
    });
    const reply = response.choices[0]!.message;
    const calls = parseToolCalls('openai-chat', response);
    if (calls.length === 0) return reply.content;
    const results = await registry.callAll(calls, { intermediate });
    messages.push(reply, ...toResultMessages('openai-chat', results));
  }
  throw new Error('The model was still calling tools after 10 replies.');
}
