// Installs the package as a user would, outside the checkout, from a tarball and from a git URL,
// and runs the project in test/consumer against each. The git URL sees only what is committed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { outsideEnv as env } from './outside-env.mjs';
import { tarballIn } from './tarball.mjs';

const {
  exports: entries,
  peerDependencies,
  devDependencies,
} = JSON.parse(readFileSync('package.json'));
const scratch = mkdtempSync(join(tmpdir(), 'toolwright-package-'));
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
const install = (project, ...packages) =>
  run(project, 'npm', 'install', '--loglevel=error', ...packages);

function checkProject(label, source) {
  const project = join(scratch, label);
  cpSync('test/consumer', project, { recursive: true });
  install(project, source);

  const cli = (...args) => run(project, 'npm', 'exec', '--no', '--', 'toolwright', ...args);
  run(project, 'npm', 'test');
  const loose =
    '--noEmit --target es2022 --module commonjs --experimentalDecorators --skipLibCheck';
  run(project, 'npm', 'exec', '--no', '--', 'tsc', ...loose.split(' '), 'loose.ts');
  assert.equal(run(project, 'node', 'script.mjs'), 'Hello, Ada!\n');
  assert.equal(JSON.parse(cli('check', 'tools.ts', '--json')).ok, true);
  assert.equal(cli('call', 'tools.ts', 'add', '{"a":2,"b":3}'), '5\n');
  console.log(`From ${label}: ts-jest, an ES module and the command line all work.`);
  return project;
}

/** With the optional peers installed, every entry must load both ways, as the same objects. */
function checkEntries(project) {
  install(
    project,
    ...Object.keys(peerDependencies).map((name) => `${name}@${devDependencies[name]}`),
  );
  const names = Object.keys(entries).filter((entry) => !entry.endsWith('.json'));
  run(project, 'node', 'entries.mjs', ...names.map((entry) => `toolwright${entry.slice(1)}`));
  console.log(`All ${names.length} entries load with require and with import.`);
}

/** Follows the README in an empty folder: its files, and then its commands. */
function checkReadme(tarball) {
  const project = join(scratch, 'readme');
  mkdirSync(project);
  const readme = readFileSync('README.md', 'utf8');
  for (const [, file, code] of readme.matchAll(/^```ts file=(\S+)\n(.*?)^```/gms)) {
    writeFileSync(join(project, file), code);
  }
  const [, commands] = /^```sh\n(npm init.*?)^```/ms.exec(readme);
  run(project, 'sh', '-ec', commands.replace(`path/to/${basename(tarball)}`, '"$0"'), tarball);
  console.log("The README's steps work in an empty folder.");
}

try {
  const tarball = tarballIn(scratch);
  checkReadme(tarball);
  checkEntries(checkProject('tarball', tarball));
  checkProject('git', `git+${pathToFileURL('.').href.replace(/\/$/, '')}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
