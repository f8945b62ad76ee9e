// Runs the adapters' own tests on other versions of their libraries: `test:oldest [SET [PATTERN]]`.
// Each set of test/oldest gets a copy of the sources under .toolwright, with its libraries installed
// beside them. Node finds those first, and everything else in the repository's node_modules.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { basename, join, resolve, sep } from 'node:path';
import { SETS } from '../test/oldest/sets.mjs';
import { start as startPostgres } from './services/postgres.mjs';
import { start as startRedis } from './services/redis.mjs';

const { resolve: find } = createRequire(import.meta.url);
const STAGES = resolve('.toolwright/oldest');
const DECLARATIONS = join(STAGES, 'declarations');
const COPIED = ['packages', 'examples', 'scripts', 'test', 'jest.config.ts'];
const CONFIGS = ['tsconfig.json', 'tsconfig.jest.json', 'tsconfig.jest-esm.json'];

const [only, ...patterns] = process.argv.slice(2);
if (only && !SETS[only]) throw new Error(`The sets are ${Object.keys(SETS).join(', ')}.`);
const sets = Object.entries(SETS).filter(([name]) => !only || name === only);
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

// An interrupt ends the children, and the servers are stopped after them.
const interruption = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort());

async function run(command, args, options) {
  const { signal } = interruption;
  const child = spawn(command, args, { stdio: 'inherit', signal, ...options });
  const [code] = await once(child, 'exit');
  if (code !== 0) throw new Error(`${basename(command)} ended with ${code}.`);
}

function copy(from, to) {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
}

async function install(stage, folder) {
  const [source, stamp] = [join('test/oldest', folder), join(stage, 'node_modules/lock.json')];
  const lock = join(source, 'package-lock.json');
  for (const file of ['package.json', 'package-lock.json'])
    copy(join(source, file), join(stage, file));
  if (existsSync(stamp) && readFileSync(stamp).equals(readFileSync(lock))) return;
  // The libraries are tested one by one, so they need not agree on their own peers.
  const flags = ['--legacy-peer-deps', '--ignore-scripts', '--no-audit', '--loglevel=error'];
  await run('npm', ['ci', '--no-fund', '--prefer-offline', ...flags], { cwd: stage });
  cpSync(lock, stamp);
}

/** Throws unless our files were given each pinned library, and only ever at its pinned version. */
function proveVersions(stage, unloaded = []) {
  const lines = readFileSync(join(stage, 'loaded.jsonl'), 'utf8').trim().split('\n');
  const loaded = lines.map((line) => JSON.parse(line));
  for (const [name, pin] of Object.entries(readJson(stage, 'package.json').dependencies)) {
    const home = realpathSync(join(stage, 'node_modules', name));
    const { version } = readJson(home, 'package.json');
    const files = loaded.filter((one) => one.name === name).map(({ file }) => file);
    const stray = files.find((file) => !file.startsWith(home + sep));
    if (version !== pin.split('@').at(-1)) throw new Error(`${name} is ${version}, not ${pin}.`);
    if (stray) throw new Error(`${name} was loaded from ${stray}.`);
    if (files.length > 0) console.log(`Loaded ${name} ${version}`);
    else if (!unloaded.includes(name) && patterns.length === 0) {
      throw new Error(`No test loaded ${name}.`);
    }
  }
}

async function runTests(stage, { tests, skipped, unloaded }, env) {
  rmSync(join(stage, 'loaded.jsonl'), { force: true });
  const node = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  const chosen = ['--testPathPatterns', ...(patterns.length > 0 ? patterns : tests)];
  if (skipped) chosen.push('--testNamePattern', `^(?!.*(${skipped.join('|')}))`);
  const projects = ['--selectProjects', 'unit', 'stress', 'programs', 'services', 'versions'];
  await run(process.execPath, [...node, find('jest/bin/jest'), ...projects, ...chosen], {
    cwd: stage,
    env: { ...env, TOOLWRIGHT_OLD_VERSIONS: '1' },
  });
  proveVersions(stage, unloaded);
}

async function checkTypes(stage, { folder, compiler = 'typescript' }) {
  copy(DECLARATIONS, join(stage, 'dist'));
  copy('package.json', join(stage, 'toolwright.json'));
  // The same application as CommonJS, where the libraries have other declarations.
  const application = 'test/oldest/application/adapters';
  const code = readFileSync(`${application}.mts`, 'utf8');
  await writeFile(join(stage, `${application}.cts`), asCommonJs(code));
  const files = [`${application}.mts`, `${application}.cts`];
  if (folder) files.push('test/oldest/application/mcp-sdk.mts');
  await run(process.execPath, ['test/oldest/check-types.mjs', compiler, ...files], { cwd: stage });
}

const asCommonJs = (code) => code.replace('IORedis.default', 'IORedis');

const failures = [];
const attempt = (label, work) => {
  console.log(`\n== ${label}`);
  return work().catch((error) => failures.push(`${label}: ${error.message}`));
};

const hasTypes = ([, set]) => set.checksTypes && patterns.length === 0;
rmSync(DECLARATIONS, { recursive: true, force: true });
const emit = ['-p', 'tsconfig.build.json', '--emitDeclarationOnly', '--outDir', DECLARATIONS];
await Promise.all([
  sets.some(hasTypes) && run(process.execPath, [find('typescript/bin/tsc'), ...emit]),
  ...sets.map(([name, { folder }]) => {
    const stage = join(STAGES, name);
    mkdirSync(stage, { recursive: true });
    for (const path of [...COPIED, ...CONFIGS]) copy(path, join(stage, path));
    return folder && install(stage, folder);
  }),
]);

const services = [];
try {
  for (const start of [startPostgres, startRedis]) services.push(await start());
  const env = Object.assign({ ...process.env }, ...services.map((service) => service.env));
  for (const [name, set] of sets) {
    interruption.signal.throwIfAborted();
    const stage = join(STAGES, name);
    if (set.tests) await attempt(name, () => runTests(stage, set, env));
    if (hasTypes([name, set])) {
      await attempt(`${name}, types`, () => checkTypes(stage, set));
    }
  }
} finally {
  await Promise.all(services.map((service) => service.stop()));
}

if (failures.length > 0) console.error(`\n${failures.join('\n')}`);
process.exitCode = failures.length > 0 ? 1 : 0;
