// The entries that need no other package's types, for a user with no @types at all.
import { Type } from '@sinclair/typebox';
import { type Args, defineTool, ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { callTool, scriptedModel } from 'toolwright/testing';

export * as file from 'toolwright/file';
export * as kit from 'toolwright/kit';
export * as openapi from 'toolwright/openapi';
export * as ui from 'toolwright/ui';
export { mainJob } from './job';

const Params = Type.Object({ n: Type.Number() });
const double = defineTool({
  name: 'double',
  description: 'Doubles.',
  params: Params,
  returns: Type.Number(),
  run: ({ n }) => n * 2,
});
const tools = new ToolRegistry().register(double);

export const chain = new Chain({
  name: 'sums',
  llm: new ChatLLM({ model: scriptedModel([]) }),
  tools,
});
export const result: Promise<number> = callTool(double).then((one) => (one.ok ? one.origin : 0));
// @ts-expect-error A result is checked against `returns`.
defineTool({ name: 'wrong', description: '', returns: Params, run: () => ({ n: '1' }) });

export const Plain = {
  type: 'object',
  properties: { n: { type: 'number' } },
  required: ['n'],
} as const;

export const good: [Args<typeof Params>, Args<typeof Plain>] = [{ n: 1 }, { n: 1 }];
// @ts-expect-error The types of a TypeBox schema are checked.
export const badTypeBox: Args<typeof Params> = { n: '1' };
// @ts-expect-error So are those of plain JSON Schema.
export const badPlain: Args<typeof Plain> = { n: '1' };
