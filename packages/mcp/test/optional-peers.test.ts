import { InMemoryTransport } from '@modelcontextprotocol/client';
import { Server } from '@modelcontextprotocol/server';
import { connectOver } from './support';

/** The entries, loaded afresh as if the packages were not installed. */
function loadWithout(...packages) {
  jest.resetModules();
  for (const name of ['client', 'server', 'server/stdio', 'node']) {
    const id = `@modelcontextprotocol/${name}`;
    if (!packages.includes(name)) jest.dontMock(id);
    else {
      jest.doMock(id, () => {
        throw Object.assign(new Error(`Cannot find ${id}`), { code: 'MODULE_NOT_FOUND' });
      });
    }
  }
  return { ...require('toolwright'), ...require('toolwright/mcp') };
}

it('imports tools without loading an MCP package, and says what serving needs', async () => {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const server = new Server({ name: 'far', version: '1' }, { capabilities: { tools: {} } });
  const tools = [{ name: 'ping', inputSchema: { type: 'object' } }];
  server.setRequestHandler('tools/list', () => ({ tools }));
  server.setRequestHandler('tools/call', () => ({ content: [{ type: 'text', text: 'pong' }] }));
  await server.connect(far);

  const loaded = loadWithout('client', 'server', 'server/stdio', 'node');
  const [ping] = await loaded.fromMcp(await connectOver(near, 'legacy'));
  expect((await ping.call()).origin).toBe('pong');

  const registry = new loaded.ToolRegistry();
  const advice = 'Serving MCP needs @modelcontextprotocol/server';
  expect(() => loaded.serveMcpStdio(registry)).toThrow(advice);
  await expect(loaded.serveMcpHttp(registry)).rejects.toThrow(advice);
});

it('serves with no client package', async () => {
  const { serveMcpHttp, ToolRegistry } = loadWithout('client');
  const server = await serveMcpHttp(new ToolRegistry());
  const response = await fetch(server.url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  const body = await response.text();
  await server.close();
  expect(body).toContain('"tools":[]');
});
