// Compiles and runs each release's examples and manual, unchanged, against today's package.
// An archive in test/released is `git archive` of a release's README, docs, examples and their tests.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { tarballIn } from './tarball.mjs';
import { runWithServices } from './with-services.mjs';

const ARCHIVES = 'test/released';
// Inside the checkout, so that every library but Toolwright is found in its node_modules.
const STAGE = resolve('.toolwright/released');
const { resolve: locate } = createRequire(import.meta.url);

function unpack(archive, folder, ...flags) {
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-xzf', archive, '-C', folder, ...flags]);
}

/** Makes the release an application of its own, which knows the package and none of its sources. */
function stage(archive, tarball) {
  const project = join(STAGE, archive.replace('.tar.gz', ''));
  unpack(join(ARCHIVES, archive), project);
  unpack(tarball, join(project, 'node_modules/toolwright'), '--strip-components=1');

  const write = (name, value) => writeFileSync(join(project, name), JSON.stringify(value));
  const tsconfig = JSON.parse(readFileSync(join(project, 'tsconfig.json'), 'utf8'));
  delete tsconfig.compilerOptions.paths;
  write('tsconfig.json', tsconfig);
  const transform = { '\\.ts$': ['ts-jest', { tsconfig: 'tsconfig.jest.json' }] };
  const projects = [
    { displayName: 'pages', transform, testMatch: ['<rootDir>/{examples,test}/**/*.test.ts'] },
    { displayName: 'manual', transform, testRegex: '/\\.toolwright/docs/.*\\.test\\.ts$' },
  ];
  write('package.json', { name: 'released', jest: { projects, testTimeout: 120_000 } });
  return project;
}

rmSync(STAGE, { recursive: true, force: true });
mkdirSync(STAGE, { recursive: true });
const tarball = tarballIn(STAGE);
for (const archive of readdirSync(ARCHIVES)) {
  const cwd = stage(archive, tarball);
  execFileSync(process.execPath, [locate('typescript/bin/tsc')], { cwd, stdio: 'inherit' });
  const jest = [locate('jest/bin/jest'), '--selectProjects', 'pages', '--maxWorkers=2'];
  process.exitCode ||= await runWithServices(process.execPath, jest, { cwd });
}
rmSync(STAGE, { recursive: true });
