import { once } from 'node:events';
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { closeLater, connect } from './support';

export const entry = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
export const says = (text) => ({ content: [{ type: 'text', text }] });

/** A client of a server that is made with the official SDK alone. `calls` records what it got. */
export async function foreignClient(era, { tools, list = () => ({ tools }), call }) {
  const calls = [];
  const handler = createMcpHandler(() => {
    const server = new Server({ name: 'far', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', ({ params }) => list(params?.cursor));
    server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => {
      calls.push({ name: params.name, arguments: params.arguments });
      return call ? call(params, mcpReq) : says('ok');
    });
    return server;
  });
  const http = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1');
  await once(http, 'listening');
  closeLater({ close: () => http.close().closeAllConnections() });
  return { client: await connect(`http://127.0.0.1:${http.address().port}/mcp`, era), calls };
}
