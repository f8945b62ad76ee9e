import { defineTool, RequireApproval, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains, ParallelChains, SeqChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';

const calling = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const llm = (...replies) => new ChatLLM({ model: scriptedModel(replies) });

it.each([0, 1, 2])("words a parallel child's failure once, over %i pauses", async (pauses) => {
  const interceptors = [RequireApproval()];
  const pay = defineTool({ name: 'pay', description: 'Pays.', interceptors, run: () => 'Paid.' });
  const payer = new Chain({
    name: 'payer',
    tools: new ToolRegistry().register(pay),
    llm: llm(...Array.from({ length: pauses }, () => calling('pay')), 'Done.'),
  });
  const error = new Error('No quota.');
  const chains = [payer, new Chain({ name: 'stock', llm: llm(error) })];
  const formatError = jest.fn(({ message }) => `Sorry: ${message}`);
  const model = scriptedModel([calling('work', { task: 'Go.' }), 'It failed.']);
  const brain = new Brain({
    chain: new DCChains({
      name: 'planner',
      llm: new ChatLLM({ model }),
      tools: new ToolRegistry({ formatError }),
      chains: [
        new SeqChains({ name: 'work', chains: [new ParallelChains({ name: 'both', chains })] }),
      ],
    }),
  });

  let result = await brain.run('Go.', { conversationId: 'c' });
  for (let left = pauses; left > 0; left--) {
    const decisions = { [result.pending[0].callId]: { approved: true } };
    result = await brain.resume({ conversationId: 'c', decisions });
  }

  expect(result.output).toBe('It failed.');
  expect(formatError.mock.calls.map(([thrown]) => thrown)).toEqual([error]);
  expect(model.requests[1].messages.at(-1)).toMatchObject({
    content: 'Sorry: No quota.',
    isError: true,
  });
});
