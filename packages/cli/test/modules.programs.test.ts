import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { useProject } from './support/project';

const { folder, bin, write, start, run } = useProject();

const define = (name) => `defineTool({ name: '${name}', description: 'A tool.', run: () => 1 })`;
const ESM = `import { defineTool, ToolRegistry, Tool, MergeContext } from 'toolwright';\n`;
const CJS = `const { defineTool, ToolRegistry } = require('toolwright');\n`;
const registryOf = (name) => `new ToolRegistry().register(${define(name)})`;

async function names(...args) {
  const { stdout, stderr } = await run('list', ...args, '--json');
  expect(stderr).toBe('');
  return JSON.parse(stdout).map(({ name }) => name);
}

describe('finds the tools of', () => {
  it.each([
    ['a CommonJS file of exports', 'a.js', `${CJS}module.exports = { one: ${define('a')}, n: 1 };`],
    ['a CommonJS file that is a registry', 'b.cjs', `${CJS}module.exports = ${registryOf('a')};`],
    ['an ES module with await', 'c.mjs', `${ESM}export const all = await [${define('a')}];`],
    ['a TypeScript ES module', 'd.mts', `${ESM}export default ${registryOf('a')} as object;`],
    ['a compiled default export', 'e.cts', `${ESM}export default [${define('a')}] as object;`],
    ['an object named tools', 'keyed.mjs', `${ESM}export const tools = { a: ${define('a')} };`],
    ['a promised registry', 'f.ts', `${ESM}export default Promise.resolve(${registryOf('a')});`],
    [
      'a registry, over a view and a tool beside it',
      'g.ts',
      `${ESM}export const all = ${registryOf('a')}, none = all.select(() => false), b = ${define('b')};`,
    ],
    [
      'an instance, over its class',
      'h.ts',
      `${ESM}@Tool({ description: 'A tool.' }) export class A { run() {} }\nexport const a = new A();`,
    ],
    [
      'a module that leaves a timer on',
      'i.js',
      `${CJS}exports.a = ${define('a')}; setInterval(Date, 99);`,
    ],
  ])('%s', async (_, file, code) => {
    write({ [file]: code });
    expect(await names(file)).toEqual(['a']);
  });
});

describe.each(['commonjs', 'module'])('in a package of type %s', (type) => {
  // The decorator's second argument tells the dialects apart.
  const code = `${ESM}import { text } from '~text';
    let dialect = '';
    const probe = (_: unknown, context?: unknown) => void (dialect = context ? 'standard' : 'legacy');
    @probe @Tool({ description: 'A tool.' }) export class Which { run() { return text + dialect; } }`;

  it.each(['legacy', 'standard'])(
    "follows the module's own tsconfig: %s decorators",
    async (dialect) => {
      const compilerOptions = {
        target: 'es2022',
        experimentalDecorators: dialect === 'legacy',
        paths: { '~text': ['./text.ts'] },
      };
      const home = `${type}-${dialect}`;
      write({
        [`${home}/package.json`]: { type },
        [`${home}/tsconfig.json`]: { compilerOptions },
        [`${home}/text.ts`]: `export const text: string = 'is ';`,
        [`${home}/src/tools.ts`]: code,
      });
      expect(await run('call', `${home}/src/tools.ts`, 'which')).toEqual({
        code: 0,
        stdout: `is ${dialect}\n`,
        stderr: '',
      });
    },
  );
});

it('takes another tsconfig from --tsconfig', async () => {
  write({ 'standard.json': { compilerOptions: { target: 'es2022' } } });
  const { code, stderr } = await run('list', 'shop.ts', '--tsconfig', 'standard.json');
  expect(stderr).toMatch(/Parameter decorators only work.*Set experimentalDecorators/);
  expect(code).toBe(1);
});

it('asks which of two registries is meant', async () => {
  write({ 'two.ts': `${ESM}export const x = ${registryOf('a')}, y = ${registryOf('b')};` });
  expect((await run('list', 'two.ts')).stderr).toMatch(/several registries: x, y\. .*--export/);
  expect(await names('two.ts', '--export', 'y')).toEqual(['b']);
  expect((await run('list', 'two.ts', '--export', 'z')).stderr).toMatch(/no export named z/);
});

it("hands over to the module's copy of toolwright when run from another", async () => {
  cpSync(join(folder, 'node_modules/toolwright'), join(folder, 'global/toolwright'), {
    recursive: true,
  });
  const command = [process.execPath, bin.replace('node_modules', 'global')];
  const { stdout } = await start(['call', 'shop.ts', 'whoami'], { command }).ended;
  expect(stdout).toBe('tester\n');
});

it("hands over to this checkout's sources, where the tsconfig maps toolwright to them", async () => {
  const args = ['list', 'packages/cli/test/fixtures/view.ts'];
  expect(await start(args, { cwd: '.' }).ended).toEqual({
    code: 0,
    stdout: 'tool_7  Reads ledger L7x.\n',
    stderr: '',
  });
});

describe('gives one line and exit code 1 for', () => {
  it.each([
    ['a missing file', 'missing.ts', undefined, /missing\.ts does not exist/],
    ['a directory', 'node_modules', undefined, /is a directory/],
    [
      'a module that throws',
      'j.ts',
      `throw new Error('No\\nkey\\x1b[2J')`,
      /j\.ts could not be loaded: No key\\u001b\[2J/,
    ],
    ['a syntax error', 'k.ts', 'export const = 1', /k\.ts:1:13/],
    ['a missing import', 'l.js', `require('left-out')`, /Cannot find module 'left-out'$/m],
    ['a module with no tools', 'm.ts', 'export class Plain {}', /m\.ts has no tools/],
    ['an empty registry', 'n.ts', `${ESM}export default new ToolRegistry()`, /n\.ts has no tools/],
    ['a module that exits', 'o.js', 'process.exit(0)', /called process\.exit/],
    ['a module that never ends', 'p.mjs', 'await new Promise(() => {})', /never happen/],
    [
      'a late throw',
      'q.mjs',
      `await new Promise(() => setTimeout(() => { throw 'Late.' }))`,
      /left an error unhandled: Late\./,
    ],
  ])('%s', async (_, file, code, message) => {
    if (code) write({ [file]: code });
    const result = await run('check', file);
    expect(result).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/^toolwright: .*\n$/),
    });
    expect(result.stderr).toMatch(message);
  });
});

it('shows the stack when asked', async () => {
  write({ 'throws.ts': `const key: string = '';\nthrow new Error('No key.' + key);` });
  expect((await run('list', 'throws.ts', '--stack')).stderr).toMatch(/at .*throws\.ts:2/);
});

it("keeps the command's libraries out of the SDK's imports", async () => {
  const code = `require('toolwright'); require('toolwright/agent'); Object.keys(require.cache).join()`;
  const { stdout } = await start(['-p', code], { command: [process.execPath] }).ended;
  expect(stdout).toContain('dist/agent');
  expect(stdout).not.toMatch(/node_modules.(commander|tsx|esbuild)|dist.cli/);
});
