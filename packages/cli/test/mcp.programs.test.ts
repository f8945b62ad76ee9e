import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { MCP_PEERS, useProject } from './support/project';

const { folder, bin, start, run } = useProject(MCP_PEERS);

async function connect(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  return client;
}

const answer = async (client, name, args = {}) =>
  (await client.callTool({ name, arguments: args })).content[0].text;

it("serves the vendor's client on stdio", async () => {
  const args = [bin, 'mcp', 'shop.ts'];
  const client = await connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: folder, stderr: 'ignore' }),
  );
  try {
    expect((await client.listTools()).tools).toHaveLength(7);
    expect(await answer(client, 'whoami')).toBe('tester');
    expect(await answer(client, 'refund', { cents: 1 })).toMatch(/has not run/);
  } finally {
    await client.close();
  }
});

it('writes only the protocol to standard output, and ends when the client hangs up', async () => {
  const { child, printed, ended } = start(['mcp', 'noisy.ts']);
  const send = (message) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const clientInfo = { name: 'test', version: '1' };
  send({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
  });
  await printed('stdout', /serverInfo/);
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/call', params: { name: 'noisy' } });
  await printed('stdout', /quiet/);
  child.stdin.end();

  const { code, stdout, stderr } = await ended;
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
  expect(stderr).toMatch(/descriptor at load.*program in the call/s);
  expect(code).toBe(0);
});

it('serves over HTTP with --port, says when the port is taken, and stops on a signal', async () => {
  const { child, url, ended } = start(['mcp', 'shop.ts', '--port', '0']);
  const address = new URL(await url());
  expect(address.hostname).toBe('127.0.0.1');
  const client = await connect(new StreamableHTTPClientTransport(address));
  expect(await answer(client, 'whoami')).toBe('tester');
  await client.close();

  const second = await run('mcp', 'shop.ts', '--port', address.port);
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^toolwright: .*already in use.*\n$/),
  });
  child.kill('SIGTERM');
  expect((await ended).code).toBe(0);
});

it('leaves no server behind when it is killed', async () => {
  const { child, url, ended } = start(['mcp', 'shop.ts', '--port', '0']);
  const address = await url();
  child.kill('SIGKILL');
  // Standard error closes only when the process that runs the module has gone too.
  await ended;
  await expect(fetch(address)).rejects.toThrow('fetch failed');
});
