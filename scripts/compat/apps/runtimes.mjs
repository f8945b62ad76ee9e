import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkEverything, checkSmall, checkUnbundled } from '../expected.mjs';

/** Gives the main job's report with no bundler, which the others must equal. */
export async function node(project) {
  const options = ['--target', 'es2022', '--module', 'commonjs', '--strict', '--esModuleInterop'];
  const entries = ['print-job.ts', 'print-small.ts'];
  await project.run(['tsc', ...entries, ...options, '--experimentalDecorators', '--skipLibCheck']);
  const unbundled = await project.report(['node', 'print-job.js']);
  checkUnbundled(unbundled);

  const forbidding = ['node', '--disallow-code-generation-from-strings'];
  assert.deepEqual(await project.report([...forbidding, 'print-job.js']), unbundled);
  checkSmall(await project.report([...forbidding, 'print-small.js']));

  for (const stack of await project.report(['node', '--enable-source-maps', 'fault.js'])) {
    assert.match(stack, /node_modules\/toolwright\/packages\/\w+\/src\/[\w/-]+\.ts:\d+/);
    assert.doesNotMatch(stack, /toolwright\/dist\//);
  }
  const map = JSON.parse(
    readFileSync(project.path('node_modules/toolwright/dist/core/src/index.js.map')),
  );
  const source = map.sources.findIndex((file) => file.endsWith('/schema/matcher.ts'));
  assert.equal(
    map.sourcesContent[source],
    readFileSync('packages/core/src/schema/matcher.ts', 'utf8'),
  );

  const misnamed =
    "Object.entries(require('toolwright')).filter(([k, v]) => v.name && v.name !== k)";
  assert.deepEqual(await project.report(['node', '-p', `JSON.stringify(${misnamed})`]), []);
  return unbundled;
}

export async function bun(project, { unbundled, farSide }) {
  checkEverything(await project.report(['bun', 'print-everything.ts', farSide]), unbundled);
  const cwd = project.emptyFolder();
  await project.runQuietly([
    'bun',
    'build',
    'print-everything.ts',
    '--target=bun',
    '--minify',
    `--outdir=${cwd}`,
  ]);
  const bundled = await project.report(['bun', '--no-install', 'print-everything.js', farSide], {
    cwd,
  });
  checkEverything(bundled, unbundled);
}

export async function deno(project, { unbundled, farSide }) {
  const permissions = [
    `--allow-net=${new URL(farSide).host}`,
    '--allow-env',
    '--allow-read=.',
    '--allow-sys',
  ];
  const command = ['deno', 'run', '--quiet', ...permissions, 'print-everything.ts', farSide];
  const env = { DENO_DIR: project.emptyFolder() };
  checkEverything(await project.report(command, { env }), unbundled);
}

export async function workerd(project, { unbundled, farSide }) {
  const cwd = project.emptyFolder();
  // As Wrangler bundles a worker.
  const flags = ['--bundle', '--minify', '--format=esm', '--conditions=workerd,worker,browser'];
  const outfile = `--outfile=${join(cwd, 'worker.js')}`;
  await project.runQuietly(['esbuild', 'worker.ts', ...flags, '--log-level=warning', outfile]);

  // Neither date turns on Node's modules. The later lets a worker generate code while it starts.
  for (const date of ['2025-01-01', '2025-09-01']) {
    const serve = (port) => {
      writeFileSync(join(cwd, 'config.capnp'), configOf(date, port, new URL(farSide).host));
      return ['workerd', 'serve', 'config.capnp'];
    };
    const { report, output } = await project.ask(serve, { cwd, body: farSide });
    assert.equal(output.replace(/^Listening on .*/m, '').trim(), '');
    assert.deepEqual(report.runtime, { generatesCode: false, hasNode: false });
    checkSmall(report.atStart);
    checkEverything(report, unbundled, /this runtime cannot send a GET with a body/);
  }
}

const configOf = (date, port, farSide) => `
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "${date}",
      globalOutbound = "far-side",
    )),
    (name = "far-side", external = (address = "${farSide}", http = ())),
  ],
  sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")],
);
`;
