import { defineTool, ToolRegistry } from 'toolwright';

const greet = defineTool({
  name: 'greet',
  description: 'Greets someone.',
  params: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
  run: ({ name }) => `Hello, ${name}!`,
});
const registry = new ToolRegistry().register(greet);
console.log((await registry.call({ name: 'greet', arguments: '{"name":"Ada"}' })).resultForLlm);
