import { defineTool, ToolRegistry } from 'toolwright';

export const string = { type: 'string' };
export const object = (properties, required = [], rest = {}) => ({
  type: 'object',
  properties,
  required,
  ...rest,
});

/** A tool that returns what it was given. */
export const echo = (params, name = 'echo') =>
  defineTool({ name, description: 'Echoes.', params, run: (args) => args });

export const registryOf = (params, options = {}) =>
  new ToolRegistry(options).register(echo(params));

export const manyTools = (count, params = object({})) =>
  new ToolRegistry().register(Array.from({ length: count }, (_, n) => echo(params, `tool_${n}`)));
