import assert from 'node:assert/strict';
import { cpSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { checkSmall } from '../expected.mjs';

const MAX_SMALL_BYTES = 400_000;

/** The optional peers that the root entry looks for. */
const PEERS = [
  'class-validator@0.15.1',
  'class-transformer@0.5.1',
  'reflect-metadata@0.2.2',
  '@opentelemetry/api@1.9.0',
  'zod@4.6.7',
];

/** Each of `builds` bundles an entry into a folder, first with no optional peer and then with them. */
async function checkBundles(project, { unbundled, note }, builds) {
  for (const [label, build] of Object.entries(builds)) {
    const { report, bytes } = await runBundle(project, build, 'print-small.ts');
    checkSmall(report);
    note(`${label}: one tool and a registry are ${Math.round(bytes / 1000)} kB`);
    assert.ok(bytes < MAX_SMALL_BYTES, `${label} gave ${bytes} bytes`);
  }
  await project.install(...PEERS);
  for (const build of Object.values(builds)) {
    assert.deepEqual((await runBundle(project, build, 'print-job.ts')).report, unbundled);
  }
}

async function runBundle(project, build, entry) {
  const cwd = project.emptyFolder();
  await build(entry, cwd);
  const files = readdirSync(cwd).filter((file) => /\.[cm]?js$/.test(file));
  const bytes = files.reduce((sum, file) => sum + statSync(join(cwd, file)).size, 0);
  const main = files.find((file) => file.startsWith('main.'));
  return { bytes, report: await project.report(['node', main], { cwd }) };
}

export async function esbuild(project, context) {
  const using =
    (file, ...flags) =>
    (entry, folder) => {
      const common = [
        '--bundle',
        '--minify',
        '--log-level=warning',
        `--outfile=${join(folder, file)}`,
      ];
      return project.runQuietly(['esbuild', entry, ...common, ...flags]);
    };
  await checkBundles(project, context, {
    CommonJS: using('main.cjs', '--platform=node'),
    ESM: using('main.mjs', '--platform=node', '--format=esm'),
    'ESM, module before main': using(
      'main.mjs',
      '--platform=node',
      '--format=esm',
      '--main-fields=module,main',
    ),
    browser: using('main.mjs', '--format=esm'),
  });

  // The single-file build keeps its notes where nothing can read them.
  const hidden = '--alias:class-transformer=class-transformer/bundles/class-transformer.umd.js';
  const { report } = await runBundle(
    project,
    using('main.cjs', '--platform=node', hidden),
    'load-dto.ts',
  );
  assert.equal(report.code, 'invalid_schema');
  assert.match(report.message, /class-transformer/);
}

export function webpack(project, context) {
  // webpack warns of any optional package that is absent, and a library cannot prevent that.
  const isOfAbsentPeer = (warning) => {
    const [, name] = /Can't resolve '((?:@[^/]+\/)?[^/']+)/.exec(warning) ?? [];
    const isPeer = PEERS.some((peer) => peer.startsWith(`${name}@`));
    return isPeer && !existsSync(project.path('node_modules', name));
  };
  const node = async (entry, folder) => {
    const warnings = await project.report(['node', 'build.js', entry, folder]);
    assert.deepEqual(
      warnings.filter((warning) => !isOfAbsentPeer(warning)),
      [],
    );
  };
  return checkBundles(project, context, { node });
}

export function vite(project, context) {
  const using = (KIND) => (ENTRY, folder) =>
    project.runQuietly(['vite', 'build', '--outDir', folder, '--emptyOutDir'], {
      env: { KIND, ENTRY },
    });
  return checkBundles(project, context, { server: using('server'), browser: using('browser') });
}

export async function next(project, { unbundled }) {
  const buildAndAsk = async (path, ...flags) => {
    const log = await project.runQuietly(['next', 'build', ...flags]);
    assert.doesNotMatch(log, /warning|not found/i);
    const start = (port) => ['next', 'start', '-H', '127.0.0.1', '-p', String(port)];
    return (await project.ask(start, { path })).report;
  };
  // Next type-checks every file, and these need packages that are not installed.
  const later = ['app/job', 'job.ts', 'tools.ts'];
  const unused = ['remote.ts', 'everything.ts', 'print-everything.ts', 'print-job.ts'];
  const aside = project.emptyFolder();
  for (const file of later) cpSync(project.path(file), join(aside, file), { recursive: true });
  for (const file of [...later, ...unused]) rmSync(project.path(file), { recursive: true });
  checkSmall(await buildAndAsk('/small'));

  cpSync(aside, project.folder, { recursive: true });
  await project.install(...PEERS);
  assert.deepEqual(await buildAndAsk('/job'), unbundled);
  assert.deepEqual(await buildAndAsk('/job', '--webpack'), unbundled);
}
