// Builds dist/. `prepare` runs it, so an install from a git URL gets a built package.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { buildInspector } from './build-inspector.mjs';
import { bundleCore } from './bundle-core.mjs';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
await bundleCore('dist');
await buildInspector('dist');
chmodSync('dist/cli/src/bin.js', 0o755);
