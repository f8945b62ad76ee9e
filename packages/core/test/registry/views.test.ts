import MiniSearch from 'minisearch';
import { ToolRegistry } from 'toolwright';
import { object, tool } from '../support';

afterEach(() => jest.restoreAllMocks());

const registryOf = (count) =>
  new ToolRegistry().register(
    Array.from({ length: count }, (_, n) => tool(`order_${n}`, () => n, { tags: [`t${n % 2}`] })),
  );

it('looks only at the tools that are named, to disable or remove them', () => {
  const registry = registryOf(50);
  const reads = jest.fn(() => []);
  Object.defineProperty(registry.get('order_49'), 'tags', { get: reads });
  registry.disable(['order_2', 'order_1']).enable({ name: 'order_1' }).unregister('order_3');
  expect(reads).not.toHaveBeenCalled();
  expect(
    registry
      .list()
      .slice(0, 3)
      .map(({ name }) => name),
  ).toEqual(['order_0', 'order_1', 'order_4']);
  expect(() => registry.disable('order_3')).toThrow('No tool has');
});

it('indexes once for any number of views, each of which finds only its own', () => {
  const add = jest.spyOn(MiniSearch.prototype, 'add');
  const registry = registryOf(20);
  for (const half of [0, 1, 0]) {
    const found = registry.select(`t${half}`).search('order', { limit: 10 });
    expect(found.map(({ tags }) => tags[0])).toEqual(Array(10).fill(`t${half}`));
  }
  expect(add).toHaveBeenCalledTimes(20);
});

it('takes null for an absent field only from a tool that was shown in a form that needs it', async () => {
  const params = object({ n: { type: 'number' } });
  const registry = new ToolRegistry({ repair: false }).register(
    ['a', 'b'].map((name) => tool(name, () => 1, { params })),
  );
  const takesNull = async (name) => (await registry.call({ name, arguments: { n: null } })).ok;
  for (const format of ['mcp', 'gemini', 'anthropic'])
    registry.getSchemas(format, { strict: true });
  registry.select([]).getSchemas('openai-chat', { strict: true });
  expect(await takesNull('a')).toBe(false);
  registry.select('a').getSchemas('openai-responses', { strict: true });
  expect([await takesNull('a'), await takesNull('b')]).toEqual([true, false]);
});
