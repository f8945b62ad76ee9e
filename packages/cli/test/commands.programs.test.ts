import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkTools } from 'toolwright';
import { registry } from './fixtures/shop';
import { ESCAPES } from './support/conversations';
import { useProject } from './support/project';

const { folder, write, start, run } = useProject();

const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);

it.each(['list', 'schemas', 'check', 'call', 'mcp', 'trace', 'inspect'])(
  '%s has --help',
  async (name) => {
    expect(await run(name, '--help')).toEqual({
      code: 0,
      stdout: expect.stringContaining(`Usage: toolwright ${name}`),
      stderr: '',
    });
  },
);

it.each([
  [['lst'], /Did you mean list/],
  [['check', 'shop.ts', '--format', 'mcp,xml'], /Allowed choices are openai-chat/],
  [['call', 'shop.ts'], /missing required argument 'tool'/],
  [['schemas', 'shop.ts', '--format', 'xml'], /Allowed choices are openai-chat/],
  [['mcp', 'shop.ts', '--port', '70000'], /from 0 to 65535/],
  [['call', 'shop.ts', 'whoami', '--deps', '{'], /must be JSON/],
])('exits with 2 for the usage %j', async (args, message) => {
  expect(await run(...args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

it.each([
  [['mcp', 'shop.ts'], /needs @modelcontextprotocol\/server/],
  [['trace', 'postgres://127.0.0.1/none'], /needs pg/],
])('names the missing peer of %j', async (args, message) => {
  const { code, stderr } = await run(...args);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(message)]);
  expect(code).toBe(1);
});

describe('list', () => {
  it('gives a line a tool, and marks those that need approval', async () => {
    const lines = (await run('list', 'shop.ts')).stdout.trim().split('\n');
    expect(lines).toHaveLength(registry.list().length);
    expect(lines).toContain('refund       Give money back. [approval]');
  });

  it('gives JSON whole, however long', async () => {
    const tools = await json('list', 'many.ts');
    expect(tools).toHaveLength(1000);
    expect(tools[999]).toMatchObject({ name: 'tool_999', guards: [] });
  });

  it('ends quietly when its reader leaves', async () => {
    const { child, ended } = start(['schemas', 'many.ts']);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });
});

it.each([
  ['anthropic', false],
  ['openai-responses', true],
])('schemas prints what getSchemas gives for %s, strict: %s', async (format, strict) => {
  const printed = await json(
    'schemas',
    'shop.ts',
    '--format',
    format,
    ...(strict ? ['--strict'] : []),
  );
  expect(printed).toEqual(registry.getSchemas(format, { strict }));
});

describe('check', () => {
  const faulty = `import { Tool, ToolRegistry } from 'toolwright';
    @Tool({ description: 'x' }) class NoRun {}
    @Tool({ description: 'x' }) class NoPlace { run() {} formatToPrompt() {} }
    @Tool({ description: 'x' }) class Fine { run() {} }
    @Tool({ description: 'x', name: 'fine' }) class Twin { run() {} }
  `;

  it.each([
    ['exported classes', 'export default [NoRun, NoPlace, Fine, Twin];'],
    [
      'a registry',
      'export default new ToolRegistry().register([NoRun, NoPlace]).register([Fine, Twin]);',
    ],
  ])('reports all load errors of %s at once', async (_, exported) => {
    write({ 'faulty.ts': faulty + exported });
    const { code, stdout } = await run('check', 'faulty.ts', '--json');
    const codes = ['missing_run', 'prompt_without_position', 'duplicate_name'];
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      tools: 1,
      loadErrors: codes.map((code) => ({ code })),
    });
    expect(code).toBe(1);
  });

  it('reports a decorator that throws, after the faults before it', async () => {
    const late = `new ToolRegistry().register(NoRun); @Tool({ descripton: 'x' }) class Typo {}`;
    write({ 'late.ts': faulty + late });
    const { code, stdout, stderr } = await run('check', 'late.ts');
    expect(stderr).toMatch(/stopped loading/);
    expect(stdout).toMatch(
      /error missing_run\n {2}NoRun.*error invalid_option\n {2}Typo.*2 errors/s,
    );
    expect(code).toBe(1);
  });

  it('passes with warnings, which are those of checkTools', async () => {
    const { code, stdout } = await run('check', 'shop.ts', '--json');
    const { findings } = checkTools(registry);
    expect(findings).not.toEqual([]);
    expect(JSON.parse(stdout)).toEqual({ ok: true, tools: 7, loadErrors: [], findings });
    expect(code).toBe(0);
  });

  it('fails for what a provider refuses, unless that provider is left out', async () => {
    const all = await run('check', 'many.ts');
    expect(all).toMatchObject({ code: 1, stdout: expect.stringMatching(/^error too_many_tools/) });
    const some = await run('check', '--no-strict', '--format', 'anthropic,mcp', 'many.ts');
    expect(some).toMatchObject({ code: 0, stdout: '1,000 tools, 0 errors, 0 warnings\n' });
    expect((await run('check', 'many.ts', '--format', 'gemini', '--format', 'mcp')).code).toBe(1);
  });
});

describe('call', () => {
  it('prints progress as messages and the result as data', async () => {
    expect(await run('call', 'shop.ts', 'stock.count')).toEqual({
      code: 0,
      stdout: '14 boxes\n',
      stderr: '… shelf 1\n… shelf 2\n',
    });
    const { stdout, stderr } = await run('call', 'shop.ts', 'stock.count', '--json');
    expect(JSON.parse(stdout)).toEqual({ ok: true, resultForLlm: '14 boxes' });
    expect(JSON.parse(stderr.split('\n')[0]).progress.resultForLlm).toBe('shelf 1');
  });

  it('reads arguments from standard input', async () => {
    const { child, ended } = start(['call', 'shop.ts', 'echo', '-']);
    child.stdin.end('{"text":"piped"}');
    expect((await ended).stdout).toBe('piped\n');
  });

  it.each([
    [['ecko'], /^unknown_tool: .*echo/],
    [['echo', '{"text":'], /^invalid_json/],
    [['echo', '{"text":[]}'], /^invalid_arguments: .*text/s],
    [['explode'], /^execution_failed: The till is on fire\.\n$/],
    [['explode', '--stack'], /at .*shop\.ts:\d+/],
  ])('fails for %j', async (args, message) => {
    expect(await run('call', 'shop.ts', ...args)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });

  it('runs a gated tool only with --approve', async () => {
    const [args, log] = [['call', 'shop.ts', 'refund', '{"cents":5}'], join(folder, 'refunds.log')];
    expect(await run(...args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--approve'),
    });
    expect(existsSync(log)).toBe(false);
    expect(await run(...args, '--approve')).toMatchObject({ code: 0, stdout: 'Refunded 5.\n' });
    expect(readFileSync(log, 'utf8')).toBe('5\n');
  });

  it.each([
    ['UTF-8 with a byte order mark', '\ufeff', 'utf8', { code: 0, stdout: 'José\n' }],
    ['Windows-1252', '', 'latin1', { code: 1, stderr: expect.stringContaining('not UTF-8') }],
    ['UTF-16', '\ufeff', 'utf16le', { code: 1, stderr: expect.stringContaining('not UTF-8') }],
  ])('reads or refuses standard input in %s', async (_, mark, encoding, outcome) => {
    const { child, ended } = start(['call', 'shop.ts', 'echo', '-']);
    child.stdin.end(Buffer.from(`${mark}{"text":"José"}`, encoding));
    expect(await ended).toMatchObject(outcome);
  });

  it("prefers --deps to the module's deps", async () => {
    expect((await run('call', 'shop.ts', 'whoami', '--deps', '{"user":"other"}')).stdout).toBe(
      'other\n',
    );
  });

  it('sends whatever the module logs to standard error', async () => {
    const { stdout, stderr } = await run('call', 'noisy.ts', 'noisy', '--json');
    expect(JSON.parse(stdout)).toEqual({ ok: true, resultForLlm: 'quiet' });
    expect(stderr.trim().split('\n')).toHaveLength(6);
  });

  it('shows control characters as escapes, and keeps them in JSON', async () => {
    const args = ['call', 'shop.ts', 'echo', JSON.stringify({ text: ESCAPES })];
    const [plain, asJson] = await Promise.all([run(...args), run(...args, '--json')]);
    expect(plain.stdout + asJson.stdout).toMatch(/^[ -~\n]+$/);
    expect(plain.stdout).toContain('\\u001b[2J');
    expect(JSON.parse(asJson.stdout).resultForLlm).toBe(ESCAPES);
  });

  it('can stop a generator that never waits', async () => {
    const tool = `{ name: 'spin', description: 'x', *run() { for (;;) yield 'turn'; } }`;
    write({ 'spin.js': `exports.spin = require('toolwright').defineTool(${tool});` });
    const { child, printed, ended } = start(['call', 'spin.js', 'spin']);
    await printed('stderr', /turn/);
    child.kill('SIGINT');
    expect((await ended).stderr).toMatch(/^aborted/m);
  });

  it('shows progress as it comes, and aborts the tool on Ctrl+C', async () => {
    const { child, printed, ended } = start(['call', 'shop.ts', 'watch']);
    await printed('stderr', /watching/);
    child.kill('SIGINT');
    expect(await ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/watch was cancelled\naborted/),
    });
  });
});
