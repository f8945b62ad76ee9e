import { Type } from '@sinclair/typebox';
import { ToolRegistry } from 'toolwright';
import { echo, object, registryOf, string } from './tools';

const parameters = object({ query: string }, ['query']);
const described = { name: 'echo', description: 'Echoes.' };

it.each(
  Object.entries({
    'openai-chat': { type: 'function', function: { ...described, parameters, strict: false } },
    'openai-responses': { type: 'function', ...described, parameters, strict: false },
    anthropic: { ...described, input_schema: parameters },
    gemini: { functionDeclarations: [{ ...described, parametersJsonSchema: parameters }] },
    mcp: { ...described, inputSchema: parameters },
  }),
)('lays a tool out for %s, cached and frozen', (format, entry) => {
  const registry = registryOf(parameters);
  expect(registry.getSchemas(format)).toEqual([entry]);
  expect(registry.getSchemas(format)).toBe(registry.getSchemas(format));
  expect(Object.isFrozen(registry.getSchemas(format)[0])).toBe(true);
  expect(new ToolRegistry().getSchemas(format)).toEqual([]);
});

it.each(['gemini', 'mcp'])('changes nothing for %s, which has no strict mode', (format) => {
  const registry = registryOf(object({ query: string }));
  expect(registry.getSchemas(format, { strict: true })).toEqual(registry.getSchemas(format));
});

it('names the formats when given another', () => {
  expect(() => new ToolRegistry().getSchemas('openai')).toThrow('Use one of openai-chat, ');
});

it('gives refused names distinct wire names, and takes calls under them', async () => {
  const names = ['a.b', 'a:b', 'a_b', 'x'.repeat(100), 'x'.repeat(101)];
  const registry = new ToolRegistry().register(names.map((name) => echo(parameters, name)));
  const wire = registry.getSchemas().map((tool) => tool.function.name);
  for (const [index, name] of wire.entries()) {
    expect(name).toMatch(/^[\w-]{1,64}$/);
    expect((await registry.call({ name, arguments: { query: '' } })).meta.toolName).toBe(
      names[index],
    );
  }
  expect(registry.getSchemas('gemini')[0].functionDeclarations.map(({ name }) => name)).toEqual(
    names,
  );
});

it('shows a root that combines schemas as one object, and still validates the original', async () => {
  const registry = registryOf(
    object({ id: string }, [], { oneOf: [{ required: ['id'] }, object({ url: string }, ['url'])] }),
  );
  expect(registry.getSchemas('anthropic')[0].input_schema).toEqual(
    object({ id: string, url: string }),
  );
  expect(registry.getSchemas('mcp')[0].inputSchema.oneOf).toHaveLength(2);
  expect((await registry.call({ name: 'echo', arguments: {} })).ok).toBe(false);
});

it('gives every array items for OpenAI, tuples too', () => {
  const registry = registryOf(
    Type.Object({
      pair: Type.Tuple([Type.String(), Type.Number()]),
      any: Type.Unsafe({ type: 'array' }),
    }),
  );
  expect(registry.getSchemas()[0].function.parameters.properties).toMatchObject({
    pair: { prefixItems: [string, { type: 'number' }], items: expect.any(Object), maxItems: 2 },
    any: { items: expect.any(Object) },
  });
});
