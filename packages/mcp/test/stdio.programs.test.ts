import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { ToolRegistry } from 'toolwright';
import { syncMcpTools } from 'toolwright/mcp';
import { connectOver, ERAS, fixtureArgs, stdioTransport, until } from './support';

it.each(ERAS)('serves and imports over stdio, with a %s client', async (era) => {
  const transport = stdioTransport('tools-server.ts');
  const stderr = text(transport.stderr);
  const client = await connectOver(transport, era);
  const registry = new ToolRegistry();
  await syncMcpTools(registry, client);
  const answer = async (name) => (await registry.call({ name })).resultForLlm;

  expect(await answer('whoami')).toBe('ada');
  expect(await answer('noisy')).toBe('quiet');

  await answer('grow');
  await until(registry, () => registry.has('grown'));
  expect(await answer('grown')).toBe('new');

  const steps = registry.stream({ name: 'wait' });
  expect((await steps.next()).value.resultForLlm).toBe('started');
  await steps.return();
  expect(await answer('await_cancel')).toBe('cancelled');

  const lost = (message) => ({ code: 'connection_lost', message: expect.stringMatching(message) });
  expect((await registry.call({ name: 'die' })).error).toMatchObject(lost('outcome is unknown'));
  expect((await registry.call({ name: 'whoami' })).error).toMatchObject(lost('has not run'));
  expect(await stderr).toContain('a stray line\nhalf a line');
});

it('gives stdout back and lets the process end when the client hangs up', async () => {
  const child = spawn(process.execPath, fixtureArgs('tools-server.ts'));
  child.stdin.end();
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  expect({ output, code }).toEqual({ output: 'stdout is back\n', code: 0 });
});
