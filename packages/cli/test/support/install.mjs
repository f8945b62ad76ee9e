// Lays toolwright out in the given project as npm would: built, with its dependencies and no peers.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { build } from 'esbuild';
import { buildInspector } from '../../../../scripts/build-inspector.mjs';

const [project, ...peers] = process.argv.slice(2);
const home = join(project, 'node_modules', 'toolwright');

const sources = ['core', 'agent', 'mcp', 'stores', 'testing', 'cli'].flatMap((name) => {
  const folder = join('packages', name, 'src');
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return files.map((file) => join(folder, file));
});
const outdir = join(home, 'dist');
await build({ entryPoints: sources, outbase: 'packages', outdir, format: 'cjs', platform: 'node' });
await buildInspector(outdir);
copyFileSync('package.json', join(home, 'package.json'));

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
for (const name of [...Object.keys(dependencies), ...peers]) {
  const link = join(project, 'node_modules', name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(resolve('node_modules', name), link, 'junction');
}
