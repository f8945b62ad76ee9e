import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const FIXTURE = join(__dirname, '../fixtures/both-dialects.ts');

const expected = (dialect) => ({
  dialect,
  results: ['2 days in Oslo, as asked', 'cached', 'wrapped list', 'approval_required'],
  fields: ['city', 'days', 'toolcall_reason'],
  prompts: { system_msg_prompt: 'Plan first.' },
});

describe.each(['legacy', 'standard'])('%s decorators', (dialect) => {
  let folder;
  const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder });
  const observeIn = async (file) => {
    const script = `require('./${file}').observe().then((seen) => console.log(JSON.stringify(seen)))`;
    return JSON.parse((await node('--require', 'tsx/cjs', '--eval', script)).stdout);
  };
  const write = (file, json) => writeFileSync(join(folder, file), JSON.stringify(json));

  beforeAll(() => {
    mkdirSync('.toolwright', { recursive: true });
    folder = mkdtempSync(resolve('.toolwright/dialect-'));
    writeFileSync(join(folder, 'tools.ts'), readFileSync(FIXTURE));
    const compilerOptions = { experimentalDecorators: dialect === 'legacy' };
    const base = { extends: resolve('tsconfig.jest.json'), include: ['*.ts'], exclude: [] };
    write('tsconfig.json', { ...base, compilerOptions });
    const alone = {
      target: 'es2022',
      module: 'commonjs',
      noCheck: true,
      noResolve: true,
      types: [],
    };
    write('tsconfig.tsc.json', {
      files: ['tools.ts'],
      compilerOptions: { ...compilerOptions, ...alone, outDir: 'built' },
    });
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  it('work under tsx', async () => {
    expect(await observeIn('tools.ts')).toEqual(expected(dialect));
  });

  it('work under tsc', async () => {
    await node(require.resolve('typescript/bin/tsc'), '-p', 'tsconfig.tsc.json');
    // Here tsx only loads the SDK's sources for the JavaScript that tsc wrote.
    expect(await observeIn('built/tools.js')).toEqual(expected(dialect));
  });

  it('work under ts-jest', async () => {
    const test = `it('works', async () => expect(await require('./tools').observe()).toEqual(
      ${JSON.stringify(expected(dialect))}));`;
    writeFileSync(join(folder, 'tools.spec.js'), test);
    write('jest.config.json', {
      transform: { '\\.ts$': ['ts-jest', { tsconfig: join(folder, 'tsconfig.json') }] },
      moduleNameMapper: { '^toolwright$': resolve('packages/core/src/public.ts') },
      cacheDirectory: join(folder, 'cache'),
    });
    const { stderr } = await node(require.resolve('jest/bin/jest'), '-i', '-c', 'jest.config.json');
    expect(stderr).toMatch(/Tests: +1 passed/);
  }, 180_000);
});
