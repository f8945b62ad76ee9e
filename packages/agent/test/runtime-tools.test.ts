import { ToolRegistry } from 'toolwright';
import { ChatLLM, DCBrain, DCChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { calls, collect, results, scripted, tool } from './helpers';

const delegate = ['worker', { task: 'Go.' }];
const planner = (replies, tools, worker) =>
  scripted('planner', replies, { Kind: DCChains, tools, chains: [scripted('worker', [worker])] });

it("words a sub-chain's failure with formatError, which gets the error itself", async () => {
  const error = new Error('401 key sk-secret');
  const formatError = jest.fn(() => 'The service is down.');
  const chain = planner([calls(delegate), 'ok'], new ToolRegistry({ formatError }), error);
  const stream = chain.stream('go');
  const events = await collect(stream);
  expect(formatError).toHaveBeenCalledWith(error, expect.objectContaining({ toolName: 'worker' }));
  expect(results(chain.requests[1].messages)).toEqual(['The service is down.']);
  expect(JSON.stringify([events, chain.requests, stream.result])).not.toContain('sk-secret');
});

it('follows the registry that each run picks', async () => {
  const failure = () => Promise.reject(new Error('down'));
  const [a, b] = ['A', 'B'].map((text) => new ToolRegistry({ formatError: () => text }));
  const chain = scripted('planner', [calls(delegate), 'ok', calls(delegate), 'ok'], {
    Kind: DCChains,
    tools: (deps) => deps,
    chains: [scripted('worker', [failure, failure])],
  });
  expect(results((await chain.run('go', { deps: a })).intermediateMsgs)).toEqual(['A']);
  expect(results((await chain.run('go', { deps: b })).intermediateMsgs)).toEqual(['B']);
});

it("keeps to the registry's settings, but clear of its interceptors, reasons and events", async () => {
  const [intercept, listener] = [jest.fn(), jest.fn()];
  const options = { repair: false, thinkAugment: true, interceptors: [{ intercept }] };
  const tools = new ToolRegistry(options).register(tool('hidden', jest.fn()), { deferred: true });
  tools.events.on('call', listener);
  const valid = {
    worker: '{"task":"a"}',
    search_tools: '{"query":"a"}',
    expand_context: '{"chars":1}',
    read_result: '{"call_id":"a"}',
  };
  const mendable = Object.entries(valid).map(([name, text]) => [name, text.replace('}', ',}')]);
  const model = scriptedModel([calls(...Object.entries(valid), ...mendable), 'ok']);
  const chains = [scripted('worker', ['done'])];
  const brain = new DCBrain({ llm: new ChatLLM({ model }), tools, chains });

  const { intermediateMsgs } = await brain.run('go', { conversationId: 'a' });
  expect(intermediateMsgs.slice(1).map((one) => one.additionalKwargs?.__error_code)).toEqual([
    ...Array(4).fill(undefined),
    ...Array(4).fill('invalid_json'),
  ]);
  expect(JSON.stringify(model.requests[0].tools)).not.toContain('toolcall_reason');
  expect([intercept.mock.calls, listener.mock.calls]).toEqual([[], []]);
});
