import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { callTool, scriptedModel } from 'toolwright/testing';
import { Add } from './tools';

it('calls a tool', async () => {
  expect(await callTool(Add, { a: 1, b: 2 })).toSucceedWith(3);
  expect(await callTool(Add, { a: 1 })).toRejectArgument('b');
});

it('runs a chain', async () => {
  const model = scriptedModel([{ toolCalls: [{ name: 'add', arguments: '{"a":1,"b":2}' }] }, '3']);
  const tools = new ToolRegistry().register(Add);
  const result = await new Chain({ name: 'sums', llm: new ChatLLM({ model }), tools }).run('1 + 2');
  expect(result.intermediateMsgs[1].content).toBe('3');
  expect(tools.search('add numbers')).toHaveLength(1);
});

it('infers arguments from the installed declarations', async () => {
  const half = defineTool({
    name: 'half',
    description: 'Halves a number.',
    params: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] },
    // @ts-expect-error n is a number
    run: ({ n }) => n.length ?? n / 2,
  });
  expect(await callTool(half, { n: 4 })).toSucceedWith(2);
});
