import { Neural, RequireApproval, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, ParallelChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { startTracing } from '../../core/test/telemetry-sdk';
import { newQueue, tool } from './support/setup';

function chainCalling(name, toolName, tools, args = {}) {
  const model = scriptedModel([
    { toolCalls: [{ id: 'c1', name: toolName, arguments: args }] },
    'Done.',
  ]);
  return new Chain({ name, llm: new ChatLLM({ model }), tools });
}

test("a chain pauses for a worker's guard, and streams the tool's progress once approved", async () => {
  const { serve, connect } = newQueue();
  const started = jest.fn();
  const pay = function* () {
    started();
    yield 'sending';
    return 'sent';
  };
  await serve([tool('pay', pay, { interceptors: [RequireApproval()] })]);
  const { registry } = await connect();
  const progress = [];
  registry.events.on('progress', ({ origin }) => progress.push(origin));
  const chain = chainCalling('shop', 'pay', registry);

  const { state, pending, checkpoint } = await chain.run('Pay.');
  expect([state, pending]).toEqual(['paused', [{ callId: 'c1', toolName: 'pay', arguments: {} }]]);
  expect(started).not.toHaveBeenCalled();
  const result = await chain.resume(checkpoint, { decisions: { c1: { approved: true } } });
  expect(result.intermediateMsgs.at(-1)).toMatchObject({ role: 'tool', content: 'sent' });
  expect(progress).toEqual(['sending']);
  expect(started).toHaveBeenCalledTimes(1);
});

test("an edit is held to the worker's schema and hooks, and then runs there", async () => {
  const { serve, connect } = newQueue();
  const ran = [];
  const cap = {
    prepare: (call) => ({ ...call, arguments: { euros: Math.min(call.arguments.euros, 600) } }),
  };
  const params = { type: 'object', properties: { euros: { type: 'number', minimum: 1 } } };
  const interceptors = [cap, RequireApproval()];
  await serve([tool('pay', (args) => ran.push(args), { params, interceptors })]);
  const { registry } = await connect();
  const chain = chainCalling('shop', 'pay', registry, { euros: 500 });

  const { checkpoint } = await chain.run('Pay.');
  const edit = (euros) =>
    chain.resume(checkpoint, { decisions: { c1: { approved: true, arguments: { euros } } } });
  await expect(edit(0)).rejects.toThrow(/at \/euros/);
  await expect(edit(900)).rejects.toThrow(/put 600 for \/euros/);
  expect([(await edit(50)).state, ran]).toEqual(['succeeded', [{ euros: 50 }]]);
});

test.each([true, false])('spans nest through the queue (context manager: %s)', async (has) => {
  const { paths, spans } = startTracing({ hasContextManager: has });
  const { serve, connect } = newQueue();
  const relay = ({ neural }) => neural.call('inner');
  const tools = [tool('x', relay), tool('y', relay), tool('inner', () => 'private')];
  await serve(new ToolRegistry({ neural: new Neural() }).register(tools));
  const { registry } = await connect();
  const chains = [chainCalling('a', 'x', registry), chainCalling('b', 'y', registry)];
  await new ParallelChains({ name: 'both', chains }).run('Go.');

  expect(paths().filter((path) => path.endsWith('inner'))).toEqual([
    'invoke_agent both > invoke_agent a > execute_tool x > execute_tool x > execute_tool inner',
    'invoke_agent both > invoke_agent b > execute_tool y > execute_tool y > execute_tool inner',
  ]);
  const crossings = spans().filter((span) => span.parentSpanContext?.isRemote);
  expect(crossings.map(({ name }) => name).sort()).toEqual(['execute_tool x', 'execute_tool y']);
});
