import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';

const require = createRequire(import.meta.url);
const INTERPRETER = 'interpreter.js';
/** One scope makes `_ToolView` of `ToolView`. esbuild's `keepNames` would slow every closure. */
const RESTORE_NAMES = `for (const [name, value] of Object.entries(module.exports)) {
  if (typeof value === 'function') Object.defineProperty(value, 'name', { value: name });
}`;

/**
 * Joins core into its `index.js`, as finding some eighty small files is a third of a cold start.
 * It starts from the source, whose ES modules share one scope, so that a user's minifier can shorten
 * every name. Other packages import only that file, so there is still one copy of each class.
 */
export async function bundleCore(dist) {
  const core = resolve(dist, 'core/src');
  const names = Object.keys(require(join(core, 'public.js')));
  const { outputFiles } = await build({
    entryPoints: ['packages/core/src/index.ts'],
    bundle: true,
    packages: 'external',
    platform: 'node',
    outfile: join(core, 'index.js'),
    target: 'es2022',
    sourcemap: true,
    footer: { js: RESTORE_NAMES },
    write: false,
    plugins: [ownInterpreter],
  });

  for (const file of readdirSync(core, { recursive: true })) {
    if (/\.js(\.map)?$/.test(file)) rmSync(join(core, file));
  }
  for (const { path, contents } of outputFiles) writeFileSync(path, contents);
  await buildInterpreter(join(core, INTERPRETER));
  // Spelt out, so that Node finds the names when an ES module imports them.
  const lines = [
    `'use strict';`,
    `Object.defineProperty(exports, '__esModule', { value: true });`,
    `const core = require('./index.js');`,
    ...names.map((name) => `exports.${name} = core.${name};`),
  ];
  writeFileSync(join(core, 'public.js'), `${lines.join('\n')}\n`);
}

const ownInterpreter = {
  name: 'own-interpreter',
  setup({ onResolve }) {
    onResolve({ filter: /^typebox\/schema$/ }, () => ({
      path: `./${INTERPRETER}`,
      external: true,
    }));
  },
};

/** They are half of the interpreter, which is never given a `format`: Ajv's formats check those. */
const withoutFormats = {
  name: 'without-formats',
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]format[\\/]index\.mjs$/ }, () => ({
      contents: 'export const Format = {};',
    }));
  },
};

/**
 * TypeBox is ES modules only, which Jest and an older Node cannot `require`, and a bundler would
 * take all of it for a `require`. This file has the one function that core needs, at a fifth of the size.
 */
async function buildInterpreter(outfile) {
  const typebox = resolve(dirname(require.resolve('typebox')), '..');
  await build({
    stdin: { contents: "export { Check } from 'typebox/schema';", resolveDir: typebox },
    absWorkingDir: typebox,
    outfile,
    bundle: true,
    format: 'cjs',
    target: 'es2022',
    plugins: [withoutFormats],
    banner: { js: `/* ${readFileSync(join(typebox, 'license'), 'utf8').trim()} */` },
  });
}
