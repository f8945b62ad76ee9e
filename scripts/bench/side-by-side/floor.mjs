// The least that any tool layer must do, written by hand.
import Ajv from 'ajv';
import { DESCRIPTION, jsonSchema } from './work.mjs';

const ajv = new Ajv();

export const createTools = (names, handler) =>
  new Map(names.map((name) => [name, { name, schema: jsonSchema(), handler }]));

export const listTools = (tools) =>
  Array.from(tools.values(), ({ name, schema }) => ({ name, description: DESCRIPTION, schema }));

async function call(tool, text) {
  const args = JSON.parse(text);
  if (!(tool.validate ??= ajv.compile(tool.schema))(args)) return 'invalid';
  return JSON.stringify(await tool.handler(args));
}

export const createCaller = (tools, name) => (text) => call(tools.get(name), text);

export async function runLoop(tools, nextCall) {
  const generate = async (messages) => nextCall(messages.at(-1));
  const messages = [{ role: 'user', content: 'go' }];
  for (let asked = await generate(messages); asked; asked = await generate(messages)) {
    messages.push({ role: 'assistant', toolCalls: [asked] });
    const content = await call(tools.get(asked.name), asked.text);
    messages.push({ role: 'tool', toolCallId: asked.id, content });
  }
  return messages;
}
