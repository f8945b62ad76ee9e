import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const source = fileURLToPath(new URL('../packages/cli/page', import.meta.url));

/** Bundles the inspector's page into `<distFolder>/cli/page`, where its server reads it. */
export async function buildInspector(distFolder) {
  await build({
    entryPoints: ['index.html', 'main.tsx'].map((file) => join(source, file)),
    outdir: join(distFolder, 'cli', 'page'),
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    target: ['es2022', 'chrome123', 'firefox120', 'safari17.5'],
    banner: { js: '/*! Includes Preact: MIT licence, copyright (c) 2015-present Jason Miller. */' },
    logLevel: 'warning',
  });
}
