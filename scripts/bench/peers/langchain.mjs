import { tool } from '@langchain/core/tools';
import { toJsonSchema } from '@langchain/core/utils/json_schema';
import { DESCRIPTION } from '../side-by-side/work.mjs';
import { schema } from './schema.mjs';

export const createTools = (names, handler) =>
  names.map((name) => tool(handler, { name, description: DESCRIPTION, schema: schema() }));

export const listTools = (tools) => tools.map((one) => toJsonSchema(one.schema));

export function createCaller(tools, name) {
  const chosen = tools.find((one) => one.name === name);
  return async (text) => JSON.stringify(await chosen.invoke(JSON.parse(text)));
}

export async function runLoop(tools, nextCall) {
  const { BaseChatModel } = await import('@langchain/core/language_models/chat_models');
  const { AIMessage, createAgent } = await import('langchain');
  class Model extends BaseChatModel {
    _llmType() {
      return 'bench';
    }
    bindTools() {
      return this;
    }
    async _generate(messages) {
      const call = nextCall(messages.at(-1));
      const tool_calls = call
        ? [{ id: call.id, name: call.name, args: JSON.parse(call.text) }]
        : [];
      const message = new AIMessage({ content: call ? '' : 'done', tool_calls });
      return { generations: [{ text: '', message }] };
    }
  }
  const agent = createAgent({ model: new Model({}), tools });
  return agent.invoke({ messages: [{ role: 'user', content: 'go' }] }, { recursionLimit: 1e6 });
}
