import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';

/** Bundles `child.ts`, which then starts several times faster than through a loader. */
export function bundleChild() {
  mkdirSync('.toolwright', { recursive: true });
  const outfile = resolve('.toolwright', `store-child-${process.pid}.cjs`);
  const entryPoints = [join(__dirname, 'child.ts')];
  const external = ['pg', 'class-*', '@opentelemetry/*', 'typebox', '@sinclair/*'];
  buildSync({ entryPoints, outfile, external, bundle: true, platform: 'node', logLevel: 'error' });
  return { path: outfile, remove: () => rmSync(outfile, { force: true }) };
}

/** `ended` gives the job's value, or the signal that killed it. `prefix` is a command to run under. */
export function startChild(bundle, job, place, options = {}, prefix = []) {
  const json = [place, options].map((value) => JSON.stringify(value));
  const [command, ...args] = [...prefix, process.execPath, bundle.path, job, ...json];
  const child = spawn(command, args, { stdio: ['ignore', 'inherit', 'pipe', 'ipc'] });
  let errors = '';
  let value;
  child.stderr.on('data', (text) => (errors += text));
  child.on('message', (message) => (value = message.value));
  const ended = once(child, 'close').then(([code, signal]) => {
    if (code) throw new Error(`The child failed:\n${errors}`);
    return signal ?? value;
  });
  const waiting = Promise.race([once(child, 'message'), ended]);
  waiting.catch(() => {});
  return { ended, waiting, go: () => child.send('go'), kill: (signal) => child.kill(signal) };
}

/** Lets them all go at the same moment, once each is ready. */
export async function race(children) {
  await Promise.all(children.map(({ waiting }) => waiting));
  for (const { go } of children) go();
  return Promise.all(children.map(({ ended }) => ended));
}

export function readJournal(path) {
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
}
