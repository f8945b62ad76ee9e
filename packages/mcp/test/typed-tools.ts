import { defineTool, MaxResultChars, ToolRegistry, toolReturn } from 'toolwright';

export const PDF = {
  type: 'file',
  mediaType: 'application/pdf',
  data: 'JVBERg==',
  name: 'a b.pdf',
};
export const USER = {
  type: 'object',
  properties: { name: { type: 'string' }, pin: { type: 'string' }, extra: true },
  required: ['name', 'pin'],
};
export const NAMES = { type: 'array', items: { type: 'string' } };

const user = () => ({ name: 'Ada', pin: '4711', hash: 'undeclared' });
const rewording = (reword) => ({
  async intercept(_, next) {
    const result = await next();
    return { ...result, resultForLlm: reword(result.resultForLlm) };
  },
});
const tool = (name, more) => defineTool({ name, description: name, ...more });
const userTool = (name, ...interceptors) => tool(name, { returns: USER, run: user, interceptors });

/** One tool for each way in which a typed result can leave a server. */
export const typedTools = () =>
  new ToolRegistry().register([
    userTool('user'),
    userTool(
      'masked',
      rewording((text) => text.replace('4711', '****')),
    ),
    userTool(
      'withheld',
      rewording(() => 'Ask the owner.'),
    ),
    tool('long', {
      returns: NAMES,
      run: () => Array(400).fill('name'),
      interceptors: [MaxResultChars(300)],
    }),
    tool('names', { returns: NAMES, run: () => ['Ada'] }),
    tool('wrong', { returns: NAMES, run: () => [4711] }),
    tool('ask', { returns: USER, external: true }),
    tool('invoice', { run: () => toolReturn({ resultForLlm: 'Attached.', files: [PDF] }) }),
    tool('route', {
      params: {
        type: 'object',
        properties: { region: { type: 'string', 'x-mcp-header': 'Region' }, any: true },
      },
      async *run({ region }) {
        yield 'routing';
        return region;
      },
    }),
  ]);
