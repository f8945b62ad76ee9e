import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { type BoundTool, MCP_HEADER, someSchema, type ToolView } from '../../../core/src';

/** The tool that a request calls, if its caller may know it and it has arguments in headers. */
export async function mirroredTool<Deps>(tools: ToolView<Deps>, deps: Deps, request?: Request) {
  if (request?.headers.get('mcp-method') !== 'tools/call') return undefined;
  // The SDK has compared this header with the body.
  const name = decoded(request.headers.get('mcp-name') ?? '');
  const tool = tools.get(name) as BoundTool | undefined;
  if (!tool?.enabled) return undefined;
  const { parameters } = tool.advertised;
  if (!someSchema(parameters, (part) => MCP_HEADER in part)) return undefined;
  const allowed = await tools.select((other) => other === tool).allowedIfRestricted(deps);
  if (!allowed.has(name)) return undefined;

  const jsonSchema = { input: () => parameters, output: () => parameters };
  const schema: StandardSchemaWithJSON = {
    '~standard': { version: 1, vendor: 'toolwright', validate: (value) => ({ value }), jsonSchema },
  };
  return { name, schema };
}

function decoded(header: string): string {
  const base64 = /^=\?base64\?(.*)\?=$/.exec(header)?.[1];
  return base64 === undefined ? header : Buffer.from(base64, 'base64').toString();
}
