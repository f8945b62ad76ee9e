import { Type } from '@sinclair/typebox';
import { defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, DeskLLM, fallbackModel } from 'toolwright/agent';
import { chat, CHAT_ADAPTERS, completions, connect, THINKING_ADAPTERS } from './support/adapters';
import { COMPATIBLES } from './support/compatibles';

const search = (query) => ({ calls: [{ name: 'search', args: { query } }], thinks: true });

function chainOf(llm, options = {}) {
  const run = jest.fn(() => 'Found.');
  const params = Type.Object({ query: Type.String() });
  const tools = new ToolRegistry({ logger: { ...console, warn() {} } }).register(
    defineTool({ name: 'search', description: 'Search.', params, run }),
  );
  const queries = () => run.mock.calls.map(([{ query }]) => query);
  return { queries, chain: new Chain({ name: 'help', llm, tools, ...options }) };
}

const pairs = THINKING_ADAPTERS.flatMap((a) =>
  THINKING_ADAPTERS.filter((b) => b.api.reply !== a.api.reply).map((b) => ({ a, b })),
);

it.each(pairs)('a run goes from $a.name to $b.name and back', async ({ a, b }) => {
  const first = await connect(a, [
    search('one'),
    { ...search('lost'), text: 'Half', fault: 'no finish' },
    { text: 'Done.' },
  ]);
  const second = await connect(b, [search('two')]);
  const { chain, queries } = chainOf(
    new ChatLLM({ model: fallbackModel([first.model, second.model]) }),
  );

  const stream = chain.stream('Go');
  let shown = '';
  for await (const event of stream) {
    if (event.type === 'text_delta') shown += event.text;
    if (event.type === 'text_reset') shown = '';
  }
  expect([(await stream.result).output, shown, queries()]).toEqual([
    'Done.',
    'Done.',
    ['one', 'two'],
  ]);
  expect([first.refusals, second.refusals]).toEqual([[], []]);
  expect(second.sent()).not.toContain('OPAQUE');
  expect(first.sent()).toContain('OPAQUE');
});

it('a desk goes from a text model to a chat model', async () => {
  const first = await connect(completions, [{ status: 500 }]);
  const second = await connect(chat, [{ text: 'Done.' }]);
  const { chain } = chainOf(new DeskLLM({ model: fallbackModel([first.model, second.model]) }));
  expect((await chain.run('Go')).output).toBe('Done.');
  expect(second.requests[0].stop).toEqual(first.requests[0].stop);
});

const OPENAI = [...CHAT_ADAPTERS.filter(({ name }) => name.startsWith('openai')), ...COMPATIBLES];

it.each(OPENAI)('$name takes a forced call and a typed answer, with reasoning', async (adapter) => {
  const answer = (days) => ({ calls: [{ name: 'final_answer', args: { days } }], thinks: true });
  const steps = [search('one'), { text: 'Twelve.', thinks: true }, answer('many'), answer(12)];
  const { model, refusals } = await connect(adapter, steps, { strict: true });
  const { chain, queries } = chainOf(new ChatLLM({ model }), {
    output: Type.Object({ days: Type.Integer() }),
    prepareStep: ({ number }) => (number === 1 ? { toolChoice: { name: 'search' } } : undefined),
  });
  const { value, error } = await chain.run('Go');
  expect([error, value, queries(), refusals]).toEqual([undefined, { days: 12 }, ['one'], []]);
});
