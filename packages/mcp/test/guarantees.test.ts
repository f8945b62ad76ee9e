import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Allow, ToolRegistry, toolReturn } from 'toolwright';
import { clientOf, connect, fixtureArgs, serve, tool } from './support';

it('lists for each request what an async rule allows, and answers the rest as absent', async () => {
  const own = { intercept: () => toolReturn({ error: { code: 'forbidden', message: 'Closed.' } }) };
  const registry = new ToolRegistry().register([
    tool('vault', () => 'gold', { interceptors: [Allow(async (user) => user === 'ada')] }),
    tool('shop', () => 'bread', { interceptors: [own] }),
  ]);
  const { url } = await serve(registry, { authenticate: ({ headers }) => headers.user });
  const [ada, bo] = await Promise.all(
    ['ada', 'bo'].map((user) => connect(url, 'legacy', { user })),
  );
  const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
  expect([await names(ada), await names(bo)]).toEqual([['vault', 'shop'], ['shop']]);

  const refusal = () =>
    bo.callTool({ name: 'vault' }).catch(({ code, message }) => [code, message]);
  const hidden = await refusal();
  registry.unregister('vault');
  expect(hidden).toEqual(await refusal());
  expect(await bo.callTool({ name: 'shop' })).toMatchObject({ isError: true });
});

it('takes no numbers from a value whose text a progress hook replaced', async () => {
  function* count() {
    yield { progress: 4711, total: 9000 };
  }
  const interceptors = [{ progress: (result) => ({ ...result, resultForLlm: 'Working.' }) }];
  const client = await clientOf(
    new ToolRegistry().register(tool('count', count, { interceptors })),
    'legacy',
  );
  const steps = [];
  await client.callTool({ name: 'count' }, { onprogress: (step) => steps.push(step) });
  expect(steps).toEqual([{ progress: 1, message: 'Working.' }]);
});

describe('a request that is not UTF-8', () => {
  const params = { name: 'whoami', arguments: { name: 'José' } };
  const line = `${JSON.stringify({ jsonrpc: '2.0', id: 7, method: 'tools/call', params })}\n`;
  const body = Buffer.from(line, 'latin1');
  const refusal = { id: 7, error: { code: -32700, message: expect.stringContaining('UTF-8') } };

  it('is refused over HTTP', async () => {
    const run = jest.fn();
    const { url } = await serve(new ToolRegistry().register(tool('whoami', run)));
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const response = await fetch(url, { method: 'POST', headers, body });
    expect([response.status, await response.json()]).toMatchObject([400, refusal]);
    expect(run).not.toHaveBeenCalled();
  });

  it('is refused over stdio', async () => {
    const child = spawn(process.execPath, fixtureArgs('tools-server.ts'));
    child.stdin.write(body);
    const [answer] = await once(child.stdout, 'data');
    child.stdin.end();
    await once(child, 'exit');
    expect(JSON.parse(answer)).toMatchObject(refusal);
  });
});
