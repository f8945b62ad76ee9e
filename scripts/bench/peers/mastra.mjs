import { createTool } from '@mastra/core/tools';
import { DESCRIPTION } from '../side-by-side/work.mjs';
import { languageModel } from './language-model.mjs';
import { schema } from './schema.mjs';

export const createTools = (names, execute) =>
  Object.fromEntries(
    names.map((id) => [
      id,
      createTool({ id, description: DESCRIPTION, inputSchema: schema(), execute }),
    ]),
  );

export const listTools = (tools) =>
  Object.values(tools).map(({ inputSchema }) =>
    inputSchema['~standard'].jsonSchema.input({ target: 'draft-07' }),
  );

export const createCaller = (tools, name) => async (text) =>
  JSON.stringify(await tools[name].execute(JSON.parse(text), {}));

export async function runLoop(tools, nextCall) {
  const { Agent } = await import('@mastra/core/agent');
  const model = languageModel(nextCall);
  const agent = new Agent({ id: 'bench', name: 'bench', instructions: 'Work.', model, tools });
  return agent.generate('go', { maxSteps: 1e6 });
}
