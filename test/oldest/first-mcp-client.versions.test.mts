// Release 1.0.0 has no Streamable HTTP, which the adapter's own tests use.
import { Client } from 'mcp-sdk-first/client/index.js';
import { StdioClientTransport } from 'mcp-sdk-first/client/stdio.js';
import { ToolRegistry } from 'toolwright';
import { syncMcpTools } from 'toolwright/mcp';

it('lists, calls and follows a server with the first client of 1.x', async () => {
  const client = new Client({ name: 'test', version: '1' }, { capabilities: {} });
  const args = ['--import', 'tsx', 'test/oldest/stdio-server.ts'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  try {
    const registry = new ToolRegistry();
    await syncMcpTools(registry, client);

    const steps = [];
    for await (const { resultForLlm } of registry.stream({ name: 'count' })) {
      steps.push(resultForLlm);
    }
    expect([steps.length > 1, steps.at(-1)]).toEqual([true, 'done']);
    expect((await registry.call({ name: 'fail' })).error).toMatchObject({
      code: 'execution_failed',
      message: expect.stringContaining('out of stock'),
    });

    const changed = new Promise((resolve) => registry.events.once('change', resolve));
    await registry.call({ name: 'grow' });
    await changed;
    expect((await registry.call({ name: 'grown' })).origin).toBe('new');
    expect((await registry.call({ name: 'die' })).error.code).toBe('connection_lost');
  } finally {
    await client.close();
  }
});
