// Installs the packed tarball into the applications of test/compat, outside the checkout, builds
// each for production and runs it. Name some to run only those: `npm run test:compat -- vite next`.
// `--keep` leaves them on disk.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { tarballIn } from '../tarball.mjs';
import { esbuild, next, vite, webpack } from './apps/bundlers.mjs';
import { bun, deno, node, workerd } from './apps/runtimes.mjs';
import { vitest } from './apps/test-runners.mjs';
import { nest10, typescript, unsupported } from './apps/versions.mjs';
import { startFarSide } from './far-side.mjs';
import { Project } from './project.mjs';

/** The slowest come first, so that the two lanes end together. */
const APPS = {
  typescript,
  next,
  nest10,
  webpack,
  workerd,
  bun,
  deno,
  vitest,
  vite,
  esbuild,
  unsupported,
};
const LANES = 2;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { keep: { type: 'boolean' } },
});
const known = ['node', ...Object.keys(APPS)];
const unknown = positionals.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no application named ${unknown[0]}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'toolwright-compat-'));

async function tryApp(name, check, context) {
  const started = Date.now();
  const notes = [];
  const say = (verdict) => {
    const seconds = Math.round((Date.now() - started) / 1000);
    console.log([`${verdict} ${name} (${seconds} s)`, ...notes].join('\n     '));
  };
  try {
    const project = new Project(name, scratch);
    await project.install(context.tarball);
    const outcome = await check(project, { ...context, note: (line) => notes.push(line) });
    say('ok  ');
    return outcome;
  } catch (error) {
    notes.push(error.stack);
    say('FAIL');
    process.exitCode = 1;
  }
}

try {
  const context = { tarball: tarballIn(scratch), farSide: await startFarSide() };
  context.unbundled = await tryApp('node', node, context);
  const waiting = Object.keys(APPS).filter(
    (name) => positionals.length === 0 || positionals.includes(name),
  );
  const lane = async () => {
    for (let name; (name = waiting.shift());) await tryApp(name, APPS[name], context);
  };
  if (context.unbundled) await Promise.all(Array.from({ length: LANES }, lane));
} finally {
  if (values.keep) console.log(`The applications are in ${scratch}.`);
  else rmSync(scratch, { recursive: true, force: true });
}
