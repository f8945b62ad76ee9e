import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ToolRegistry } from 'toolwright';
import { fromMcp } from 'toolwright/mcp';
import { closeLater, connect, connectOver, fixtureArgs, serve } from './support';
import { NAMES, PDF, typedTools } from './typed-tools';

const python = process.env.TOOLWRIGHT_PYTHON;
if (!python) throw new Error('Run these with npm run test:python.');
const script = (name) => join(__dirname, 'python', name);

const WAYS = ['legacy', 'modern'].flatMap((era) => ['http', 'stdio'].map((over) => [era, over]));

it.each(WAYS)('the Python client uses our server: %s, over %s', async (era, over) => {
  const server =
    over === 'http'
      ? (await serve(typedTools())).url
      : { command: process.execPath, args: fixtureArgs('typed-server.ts'), cwd: process.cwd() };
  const plain = ['user', 'masked', 'withheld', 'names', 'ask', 'invoice', 'absent'];
  const calls = {
    ...Object.fromEntries(plain.map((name) => [name, [name, {}]])),
    route: ['route', { region: 'Zürich' }],
    invalid: ['route', { region: 7 }],
  };
  const mode = era === 'modern' ? 'auto' : 'legacy';
  const args = [script('client.py'), JSON.stringify({ mode, server, calls })];
  const { version, tools, results, progress } = JSON.parse(
    (await promisify(execFile)(python, args)).stdout,
  );

  expect(version).toMatch(era === 'modern' ? /^2026/ : /^2025/);
  expect(Object.keys(tools)).toHaveLength(typedTools().list().length);
  const { outputSchema } = tools.names;
  expect(era === 'modern' ? outputSchema : outputSchema.properties.result).toEqual(NAMES);
  expect(results.user.structuredContent).toEqual({ name: 'Ada', pin: '4711' });
  expect(results).toMatchObject({
    masked: { structuredContent: { name: 'Ada', pin: '****' } },
    withheld: { isError: true, content: [{ text: 'Ask the owner.' }, {}] },
    names: { structuredContent: era === 'modern' ? ['Ada'] : { result: ['Ada'] } },
    ask: { isError: true, _meta: { 'toolwright/errorCode': 'denied' } },
    invoice: { content: [{}, { resource: { mimeType: PDF.mediaType, blob: PDF.data } }] },
    absent: { error: -32602 },
    route: { content: [{ text: 'Zürich' }] },
    invalid: { isError: true, content: [{ text: expect.stringContaining('/region') }] },
  });
  expect(progress).toContain('routing');
});

async function pythonClient(era, over) {
  const args = [script('server.py'), over];
  if (over === 'stdio')
    return connectOver(new StdioClientTransport({ command: python, args }), era);
  const child = spawn(python, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  closeLater({ close: () => child.kill('SIGKILL') });
  return connect(String(await once(child.stdout, 'data')).trim(), era);
}

it.each(WAYS)('we use a Python server: %s, over %s', async (era, over) => {
  const onSkip = jest.fn();
  const registry = new ToolRegistry();
  registry.register(await fromMcp(await pythonClient(era, over), { onSkip }));
  expect(onSkip).not.toHaveBeenCalled();
  const call = (name, args) => registry.call({ name, arguments: args });

  // Each of these fields is one that JavaScript's own reading of the schema would refuse.
  const visit = { guest: 'Zoë', code: 'Tea', at: '2030-01-02T10:00:00' };
  expect(await call('book', { visit })).toMatchObject({ ok: true, data: visit });
  expect(registry.get('book').returnsJsonSchema.required).toEqual(['guest', 'code', 'at']);
  expect((await call('book', { visit: { ...visit, code: '1' } })).error.code).toBe(
    'execution_failed',
  );
  expect((await call('book', { visit: { ...visit, guest: 'Z/ë' } })).error.code).toBe(
    'invalid_arguments',
  );

  expect(JSON.stringify((await call('adopt', { pet: { kind: 'dog' } })).data)).toContain('["dog"]');
  expect((await call('route', { region: 'Zürich' })).resultForLlm).toBe('Zürich');
  const next = await call('successor', { id: '1234567890123456789' });
  expect(next.resultForLlm).toBe('1234567890123456790');
  expect((await call('invoice')).files).toEqual([PDF]);
  expect((await call('fail')).resultForLlm).toContain('Out of stock.');
  expect((await call('erase')).error).toMatchObject({
    code: 'input_required',
    message: expect.stringContaining('elicitation'),
  });

  const steps = [];
  for await (const { resultForLlm } of registry.stream({ name: 'count' })) steps.push(resultForLlm);
  expect([steps[0], steps.at(-1)]).toEqual(['half', '2']);
});
