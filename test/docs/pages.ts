import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { referencePage } from './decorators';

/*
 * A page's `ts` blocks, joined in order, are one ES module. Each `// => text` comment is a line
 * that it must print, in order; `…` stands for any text. A block fenced as `ts file=NAME` is a
 * file of its own beside it, which Jest runs if it is a `.test.ts`, and Node if it has a `// =>`.
 * `setup/<page>.ts` may start
 * what a page needs, and gives `{ env, close }`.
 */

const FENCE = /^```ts(?: file=(\S+))?\n(.*?)^```$/gms;

/** The pages that are written by hand. TypeDoc writes docs/api. */
export const MANUAL = readdirSync('docs', { recursive: true })
  .map((file) => join('docs', file))
  .filter((path) => path.endsWith('.md') && !path.startsWith('docs/api/'));

export function pagesWithExamples() {
  return ['README.md', 'CONTRIBUTING.md', ...MANUAL]
    .map((path) => ({ path, name: basename(path, '.md'), text: readFileSync(path, 'utf8') }))
    .concat(referencePage())
    .map((page) => ({ ...page, needsServices: page.text.includes('<!-- needs: services -->') }))
    .filter(({ text }) => text.search(FENCE) >= 0);
}

export function extract({ name, text }, root) {
  const folder = resolve(root, name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const files = {};
  for (const [, file = 'main.mts', code] of text.matchAll(FENCE)) {
    files[file] = (files[file] ?? '') + code;
  }
  for (const [file, code] of Object.entries(files)) writeFileSync(join(folder, file), code);
  // tsx applies compiler options only to the files that a tsconfig includes.
  const include = ['.', resolve('packages/*/src')];
  const tsconfig = { extends: resolve('tsconfig.json'), include, exclude: [] };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(tsconfig));
  return { folder, files };
}

export async function runPage(page) {
  const { folder, files } = extract(page, page.root ?? '.toolwright/docs');
  const setupPath = join(__dirname, 'setup', `${page.name}.ts`);
  const setup = existsSync(setupPath) ? await require(setupPath).default(folder) : {};
  const node = (args, cwd) =>
    promisify(execFile)(process.execPath, args, { cwd, env: { ...process.env, ...setup.env } });
  try {
    for (const [file, code] of Object.entries(files)) {
      if (file !== 'main.mts' && !code.includes('// =>')) continue;
      const { stdout } = await node(['--import', 'tsx', file], folder);
      expect(stdout).toMatch(expectedOutput(code));
    }
    if (Object.keys(files).some((file) => file.endsWith('.test.ts'))) {
      const jest = require.resolve('jest/bin/jest');
      const { stderr } = await node([jest, '--selectProjects', 'manual', '--', folder], '.');
      expect(stderr).toMatch(/Tests: +\d+ passed/);
    }
  } finally {
    await setup.close?.();
  }
}

function expectedOutput(code) {
  const lines = Array.from(code.matchAll(/\/\/ => (.*)$/gm), ([, line]) =>
    line.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…', '.*'),
  );
  if (lines.length === 0) throw new Error('The page checks nothing. Show an output with `// =>`.');
  return new RegExp(lines.map((line) => `^${line}$`).join('[^]*'), 'm');
}
