import { defineTool, RequireApproval, ToolRegistry, toolReturn } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { z } from 'zod';

export const calling = (...calls) => ({
  toolCalls: calls.map(([name, args = {}, id]) => ({ name, arguments: args, id })),
});
export const REFUND = ['refund', { euros: 500 }];
export const ASK = ['ask', { question: 'Which?' }];

/** A tool's `run` that goes on until the test calls `finish`. */
export function slowRun() {
  let begin, finish;
  const begun = new Promise((resolve) => (begin = resolve));
  const finished = new Promise((resolve) => (finish = resolve));
  return { run: () => (begin(), finished), begun, finish };
}

export function deskOf(
  replies,
  { wrap = (chain) => chain, chain: own, brain: more, tools = [] } = {},
) {
  const [paid, audits] = [[], []];
  const tool = (name, options) =>
    defineTool({ name, description: `The ${name} tool.`, ...options });
  const registry = new ToolRegistry().register([
    tool('find', {
      returns: z.object({ item: z.string() }),
      run: () => ({ item: 'Kettle', margin: 'SECRET' }),
    }),
    tool('refund', {
      params: z.object({ euros: z.number().positive(), via: z.string().default('card') }),
      interceptors: [RequireApproval()],
      run: ({ euros }) => (paid.push(euros), { paid: euros }),
    }),
    tool('ask', {
      params: z.object({ question: z.string() }),
      returns: z.object({ choice: z.string() }),
      external: true,
    }),
    tool('garble', { returns: z.object({ id: z.number() }), run: () => ({ id: 'SECRET' }) }),
    tool('crash', { run: () => Promise.reject(new Error('The key is SECRET.')) }),
    tool('decline', {
      run: () => toolReturn({ error: { code: 'closed', message: 'We are shut.' } }),
    }),
    ...tools.map(([name, options]) => tool(name, options)),
  ]);
  registry.events.on('audit', (event) => audits.push(event));
  const model = scriptedModel(replies);
  const chain = new Chain({ name: 'desk', llm: new ChatLLM({ model }), tools: registry, ...own });
  const brain = new Brain({ chain: wrap(chain), ...more });
  /** What the model was last sent, as text. */
  const told = () => JSON.stringify(model.requests.at(-1).messages);
  return { brain, chain, model, paid, audits, told };
}
