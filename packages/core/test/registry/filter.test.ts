import { defineTool, ToolRegistry } from 'toolwright';

const registry = new ToolRegistry().register(
  ['look', 'pay'].map((name) => defineTool({ name, description: 'Does it.', run: () => name })),
);

it.each([
  [new Set(['look']), 'a Set'],
  [Promise.resolve('look'), 'a Promise'],
  [registry.select('look'), 'a ToolView'],
  [false, 'false'],
  [5, '5'],
  [null, 'null'],
])('refuses the filter %p, and does not take it for all tools', (filter, got) => {
  expect(() => registry.select(filter)).toThrow(`or a function, but got ${got}.`);
});

it('picks every tool with a plain object that has no fields', () => {
  for (const filter of [{}, Object.create(null)]) {
    expect(registry.select(filter).getSchemas()).toHaveLength(2);
  }
});
