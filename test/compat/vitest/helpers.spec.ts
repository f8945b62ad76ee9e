import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { defineTool, type ToolContext, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, DCBrain, InMemoryMemory, type Model } from 'toolwright/agent';
import {
  callTool,
  describeMemoryContract,
  evaluateTools,
  ExerciseError,
  exerciseTool,
  fakeNeural,
  recordedModel,
  scriptedModel,
  toolMatchers,
} from 'toolwright/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Pay } from './tools';

expect.extend(toolMatchers);

const deps = { user: 'Ada' };
const pay = { name: 'pay', arguments: { amount: 5, lines: [{ sku: 'a', quantity: 1 }] } };

test('exerciseTool loads its generator when first used, and passes a sound DTO tool', async () => {
  const { cache } = createRequire(import.meta.url);
  const isLoaded = () => Object.keys(cache).some((file) => file.includes('fast-check'));
  expect(isLoaded()).toBe(false);
  expect(await exerciseTool(Pay, { deps, seed: 1 })).toMatchObject({ runs: 100, untried: [] });
  expect(isLoaded()).toBe(true);
});

test('exerciseTool finds a bug', async () => {
  const total = defineTool({
    name: 'total',
    description: 'Adds prices.',
    params: z.object({ prices: z.array(z.number()) }),
    run: ({ prices }) => prices.reduce((a, b) => a + b),
  });
  const error: unknown = await exerciseTool(total, { seed: 1 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ExerciseError);
  expect(error).toMatchObject({ arguments: { prices: [] }, seed: 1 });
});

test('the matchers pass and fail', async () => {
  const refused = await callTool(Pay, { amount: 5, lines: [{ sku: 'a', quantity: 0 }] }, { deps });
  expect(refused).toRejectArgument('/lines/0/quantity');
  expect(refused).toFailWith('invalid_arguments');
  expect(() => expect(refused).toSucceed()).toThrow('The model would read');
  expect(new ToolRegistry().register(Pay)).toBePortable();
});

test('fakeNeural takes vi.fn()', async () => {
  const rate = vi.fn().mockResolvedValue(2);
  const convert = defineTool({
    name: 'convert',
    description: 'Converts.',
    mergeContext: true,
    run: async (ctx: ToolContext) => [(await ctx.neural?.call('rate', { to: 'EUR' }))?.origin],
  });
  expect(await callTool(convert, {}, { neural: fakeNeural({ rate }) })).toSucceedWith([2]);
  expect(rate.mock.calls).toEqual([[{ to: 'EUR' }]]);
});

test('recordedModel replays two turns, and fails when the prompt changes', async () => {
  const file = new URL(`recordings/${randomUUID()}.json`, import.meta.url);
  const converse = async (model: Model, prompt = 'Be brief.') => {
    const llm = new ChatLLM({ model, prompts: { system_msg_prompt: prompt } });
    const tools = new ToolRegistry().register(Pay);
    const clerk = new Chain({ name: 'clerk', description: 'Pays.', llm, tools });
    const brain = new DCBrain({ llm, chains: [clerk] });
    const said = [];
    for (const input of ['Pay.', 'Thanks.']) {
      const { output, error } = await brain.run(input, { conversationId: 'c', deps });
      said.push(error?.message ?? output);
    }
    return said;
  };
  const model = scriptedModel([
    { toolCalls: [{ name: 'clerk', arguments: { task: 'Pay.' } }] },
    { toolCalls: [pay] },
    'Done.',
    'Paid.',
    'Bye.',
  ]);
  await converse(recordedModel(file, { model }));
  expect(await converse(recordedModel(file))).toEqual(['Paid.', 'Bye.']);
  expect((await converse(recordedModel(file), 'Be rude.'))[0]).toMatch(/now: .*Be rude/);
});

test('evaluateTools scores a model', async () => {
  const { accuracy, confusions } = await evaluateTools({
    llm: new ChatLLM({ model: scriptedModel([{ toolCalls: [pay] }, { toolCalls: [pay] }]) }),
    tools: new ToolRegistry().register(Pay),
    cases: [
      { input: 'Pay 5.', expect: pay },
      { input: 'Hello.', expect: null },
    ],
  });
  expect(accuracy).toBe(0.5);
  expect(confusions).toEqual([{ expected: null, got: 'pay', count: 1 }]);
});

describeMemoryContract('InMemoryMemory', () => new InMemoryMemory(), {
  runner: { describe, test },
});
