import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';

/**
 * Joins the compiled core into its `index.js`, as finding some eighty small files is a third of a
 * cold start. Other packages import only that file, so there is still one copy of each class.
 */
export function bundleCore(dist) {
  const core = resolve(dist, 'core/src');
  const names = Object.keys(createRequire(import.meta.url)(join(core, 'public.js')));
  const { outputFiles } = buildSync({
    entryPoints: [join(core, 'index.js')],
    absWorkingDir: core,
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
  });

  for (const file of readdirSync(core, { recursive: true })) {
    if (file.endsWith('.js')) rmSync(join(core, file));
  }
  writeFileSync(join(core, 'index.js'), outputFiles[0].contents);
  // Spelt out, so that Node finds the names when an ES module imports them.
  const lines = [
    `'use strict';`,
    `Object.defineProperty(exports, '__esModule', { value: true });`,
    `const core = require('./index.js');`,
    ...names.map((name) => `exports.${name} = core.${name};`),
  ];
  writeFileSync(join(core, 'public.js'), `${lines.join('\n')}\n`);
}
