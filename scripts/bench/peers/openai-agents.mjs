import { Agent, RunContext, Runner, setTracingDisabled, tool, Usage } from '@openai/agents-core';
import { z } from 'zod';
import { DESCRIPTION, zodSchema } from '../side-by-side/work.mjs';

setTracingDisabled(true);

export const createTools = (names, execute) =>
  names.map((name) => tool({ name, description: DESCRIPTION, parameters: zodSchema(z), execute }));

export const listTools = (tools) => tools.map(({ parameters }) => parameters);

export function createCaller(tools, name) {
  const chosen = tools.find((one) => one.name === name);
  const context = new RunContext();
  return async (text) => JSON.stringify(await chosen.invoke(context, text));
}

export function runLoop(tools, nextCall) {
  const model = {
    async getResponse({ input }) {
      const call = nextCall(input.at(-1));
      const content = [{ type: 'output_text', text: 'done' }];
      const item = call
        ? { type: 'function_call', callId: call.id, name: call.name, arguments: call.text }
        : { type: 'message', role: 'assistant', content };
      return { usage: new Usage(), output: [{ ...item, status: 'completed' }] };
    },
  };
  const modelProvider = { getModel: () => model };
  const agent = new Agent({ name: 'bench', model, tools });
  return new Runner({ modelProvider, tracingDisabled: true }).run(agent, 'go', { maxTurns: 1e6 });
}
