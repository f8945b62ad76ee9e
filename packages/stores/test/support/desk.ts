import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';

const params = { type: 'object', properties: { order: { type: 'string' } } };

export const call = (name, order, id = `${name}_${order}`) => ({ id, name, arguments: { order } });
export const calls = (...toolCalls) => ({ toolCalls });
export const costing = (inputTokens, reply) => ({
  ...reply,
  usage: { inputTokens, outputTokens: 1 },
});
export const approve = (...ids) => Object.fromEntries(ids.map((id) => [id, { approved: true }]));

/** `look_up`, and a `refund` that needs approval. Each tells `onRun` when it runs. */
export function deskTools(onRun) {
  const tool = (name, interceptors) =>
    defineTool({
      name,
      description: name,
      params,
      interceptors,
      run: async ({ order }) => (await onRun(`${name} ${order}`)) ?? `${name} ${order} done`,
    });
  return new ToolRegistry().register([tool('look_up', []), tool('refund', [RequireApproval()])]);
}

export function deskChain(name, model, onRun) {
  return new Chain({ name, llm: new ChatLLM({ model }), tools: deskTools(onRun) });
}

export function desk(memory, replies, onRun = () => {}) {
  const model = scriptedModel(replies);
  const ran = [];
  const chain = deskChain('desk', model, (what) => (ran.push(what), onRun(what)));
  return { brain: new Brain({ memory, chain }), model, ran };
}

export function delegatingBrain(memory, onRun) {
  const replies = [costing(20, calls(call('look_up', 'A'))), costing(7, { text: 'Found.' })];
  const task = { id: 'hand_over', name: 'finder', arguments: { task: 'Find A.' } };
  const llm = new ChatLLM({ model: scriptedModel([costing(10, calls(task)), 'Done.']) });
  const chains = [deskChain('finder', scriptedModel(replies), onRun)];
  return new Brain({ memory, chain: new DCChains({ name: 'planner', llm, chains }) });
}

export async function recordsOf(memory, conversationId) {
  const messages = await memory.recall(conversationId);
  return messages.flatMap((message) => message.intermediateTrace?.records ?? []);
}

/** The text of each result, by call id, after checking that every call has exactly one. */
export function resultsOf(messages) {
  const results = new Map();
  let open = [];
  for (const message of [...messages, {}]) {
    if (message.role === 'tool') {
      const isExpected = open.shift() === message.toolCallId && !results.has(message.toolCallId);
      if (!isExpected) throw new Error(`The result of ${message.toolCallId} is out of place.`);
      results.set(message.toolCallId, message.content);
    } else if (open.length > 0) throw new Error(`The call ${open[0]} has no result.`);
    else open = message.toolCalls?.map(({ id }) => id) ?? [];
  }
  return Object.fromEntries(results);
}
