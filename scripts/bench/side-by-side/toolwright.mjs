import { built } from '../built.mjs';
import { DESCRIPTION, jsonSchema } from './work.mjs';

const { defineTool, ToolRegistry } = built();

export const createTools = (names, run) =>
  new ToolRegistry().register(
    names.map((name) => defineTool({ name, description: DESCRIPTION, params: jsonSchema(), run })),
  );

export const listTools = (registry) => registry.getSchemas();

export const createCaller = (registry, name) => async (text) =>
  (await registry.call({ id: 'call_0', name, arguments: text })).resultForLlm;

// Loaded on first use, as the peers' loops are, so that it is no part of a cold start.
let agent;

export function runLoop(tools, nextCall) {
  const { Chain, ChatLLM } = (agent ??= built('./agent'));
  const generate = async ({ messages }) => {
    const call = nextCall(messages.at(-1));
    return call
      ? { toolCalls: [{ id: call.id, name: call.name, arguments: call.text }] }
      : { text: 'done' };
  };
  const llm = new ChatLLM({ model: { generate } });
  return new Chain({ name: 'bench', llm, tools, maxThinkTimes: Infinity }).run('go');
}
