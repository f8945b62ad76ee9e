import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { RunnableLambda } from '@langchain/core/runnables';
import { tool } from '@langchain/core/tools';
import { Command } from '@langchain/langgraph';
import { ToolRegistry } from 'toolwright';
import { fromLangChain, toLangChain } from 'toolwright/langchain';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { isAtLeast, since } from '../../../test/support/versions';
import { IS_VERSION_1, scriptedChat } from './support';

const createAgent = IS_VERSION_1
  ? require('langchain').createAgent
  : ({ model, tools }) =>
      require('@langchain/langgraph/prebuilt').createReactAgent({ llm: model, tools });

const far = (run, schema = z.object({}), more) =>
  tool(run, { name: 'far', description: 'Far.', schema, ...more });
const call = (source, args, options, context) =>
  new ToolRegistry()
    .register(fromLangChain(source, options))
    .call({ name: 'far', arguments: args }, context);

describe.each([
  ['Zod 4', z.object({ n: z.number() }).strict()],
  ['Zod 3', z3.object({ n: z3.number() }).strict()],
  ['JSON Schema', { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }],
])('a tool with a %s schema', (_, schema) => {
  it("is validated, intercepted, namespaced and spared the reason, in LangChain's loop", async () => {
    const run = jest.fn(({ n }) => n + 1);
    const intercept = jest.fn((_, next) => next());
    const registry = new ToolRegistry({ thinkAugment: true, interceptors: [{ intercept }] });
    registry.register(fromLangChain([far(run, schema)]), { namespace: 'lc' });
    const { model } = scriptedChat({ BaseChatModel, AIMessage }, [
      { name: 'lc_far', args: { n: '1', toolcall_reason: 'asked' }, id: 'c0' },
      { name: 'lc_far', args: { n: 'one' }, id: 'c1' },
    ]);

    const agent = createAgent({ model, tools: toLangChain(registry) });
    const { messages } = await agent.invoke({ messages: 'Go.' });

    expect(messages.slice(2, 4)).toMatchObject([{ content: '2' }, { status: 'error' }]);
    expect(registry.getSchemas('mcp')[0].inputSchema.properties).toHaveProperty('toolcall_reason');
    expect(intercept.mock.calls.map(([{ reason }]) => reason)).toEqual(['asked']);
    expect(run.mock.calls.map(([args]) => args)).toEqual([{ n: 1 }]);
    expect(run.mock.calls[0][1].toolCall).toMatchObject({ id: 'c0', name: 'far' });
    expect(JSON.stringify(run.mock.calls[0][1].toolCall)).not.toContain('asked');
  });
});

it('gives the reason to a tool that declares it', async () => {
  const audit = far((args) => args.toolcall_reason, z.object({ toolcall_reason: z.string() }));
  expect((await call(audit, { toolcall_reason: 'why' })).resultForLlm).toBe('why');
});

it.each([z, z3])('applies defaults, refinements and transforms, once (%#)', async (zod) => {
  const schema = zod.object({
    word: zod
      .string()
      .refine((word) => word !== 'no')
      .transform((word) => `${word}!`),
    times: zod.number().default(2),
  });
  const repeat = far(({ word, times }) => word.repeat(times), schema);
  expect((await call(repeat, { word: 'hi' })).resultForLlm).toBe('hi!hi!');
  expect((await call(repeat, { word: 'no' })).error.code).toBe('invalid_arguments');
});

it('takes a tool of one string, and a runnable', async () => {
  const shout = (text) => text.toUpperCase();
  const runnable = RunnableLambda.from(shout).asTool({ name: 'far', schema: z.string() });
  for (const source of [far(shout, z.string()), runnable]) {
    expect((await call(source, { input: 'hi' })).resultForLlm).toBe('HI');
  }
});

// The text is LangChain's own, which its older releases indent.
const OBJECT = isAtLeast('@langchain/core', '1.5')
  ? '{"a":1}'
  : expect.stringMatching(/^{\s*"a": ?1\s*}$/);
const pixel = { type: 'image', mediaType: 'image/png', data: 'AAAA' };

it.each([
  ['an object', () => ({ a: 1 }), { ok: true, resultForLlm: OBJECT }],
  ['an empty list', () => [], { ok: true, resultForLlm: '[]' }],
  ['data with a type', () => [{ type: 'cat' }], { resultForLlm: '[{"type":"cat"}]' }],
  [
    'blocks',
    () => [
      { type: 'text', text: 'Two:' },
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
      { type: 'image', url: 'a://b' },
    ],
    { resultForLlm: 'Two:\n{"type":"image","url":"a://b"}', images: [pixel, pixel] },
  ],
  [
    'an image as bytes',
    () => [{ type: 'image', mimeType: 'image/png', data: Uint8Array.of(0, 137, 255) }],
    { images: [{ ...pixel, data: 'AIn/' }] },
  ],
  ['a throw', () => Promise.reject(new Error('down')), { ok: false, resultForLlm: 'Error: down' }],
  [
    'an error message',
    () => new ToolMessage({ status: 'error', content: 'down', tool_call_id: 'c' }),
    { ok: false, resultForLlm: 'Error: down' },
  ],
  ['a graph command', () => new Command({ goto: 'x' }), { error: { code: 'invalid_return' } }],
])('reads %s', async (_, run, expected) => {
  expect(await call(far(run))).toMatchObject(expected);
});

it('keeps an artifact as the origin, away from the model', async () => {
  const source = far(() => ['2 rows', [1, 2]], undefined, {
    responseFormat: 'content_and_artifact',
  });
  expect(await call(source)).toMatchObject({ origin: [1, 2], resultForLlm: '2 rows' });
});

it('passes deps only through config', async () => {
  const whoami = far((_, { context }) => context?.user ?? 'nobody');
  const context = { deps: { user: 'ada' } };
  const config = ({ deps }) => ({ context: deps });
  expect((await call(whoami, {}, undefined, context)).resultForLlm).toBe('nobody');
  expect((await call(whoami, {}, { config }, context)).resultForLlm).toBe('ada');
});

it('passes an abort on to the tool', async () => {
  const controller = new AbortController();
  const run = jest.fn(() => new Promise(() => controller.abort()));
  const { error } = await call(far(run), {}, undefined, { signal: controller.signal });
  expect([error.code, run.mock.calls[0][1].signal.aborted]).toEqual(['aborted', true]);
});

it('names what it cannot import', () => {
  expect(() => fromLangChain([{ type: 'web_search' }])).toThrow('is not a LangChain tool');
});

// LangChain describes a date of Zod 3 as a string.
since('zod', '4')('names a schema that JSON Schema cannot express', () => {
  const dated = far(() => 1, z.object({ at: z.date() }));
  expect(() => fromLangChain(dated)).toThrow(/"far" of LangChain.*JSON Schema/);
});
