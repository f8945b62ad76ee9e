import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { outsideEnv } from '../outside-env.mjs';

const QUIET = {
  NEXT_TELEMETRY_DISABLED: '1',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  SCARF_ANALYTICS: 'false',
  NO_COLOR: '1',
};
const TIME_LIMIT_MS = 600_000;

/** A copy of one application of `test/compat`, outside the checkout. */
export class Project {
  constructor(name, scratch) {
    this.scratch = scratch;
    this.folder = join(scratch, name);
    mkdirSync(this.folder);
    for (const source of ['shared', name]) {
      cpSync(join('test/compat', source), this.folder, { recursive: true });
    }
  }

  path(...parts) {
    return join(this.folder, ...parts);
  }

  /** A folder with no `node_modules` in it or above it. */
  emptyFolder() {
    return mkdtempSync(join(this.scratch, 'out-'));
  }

  #options({ cwd = this.folder, env } = {}) {
    const PATH = this.path('node_modules/.bin') + delimiter + process.env.PATH;
    return { cwd, env: { ...outsideEnv, ...QUIET, PATH, ...env }, timeout: TIME_LIMIT_MS };
  }

  async run([command, ...args], options) {
    try {
      return await promisify(execFile)(command, args, this.#options(options));
    } catch (error) {
      error.message += error.stdout;
      throw error;
    }
  }

  /** Fails if the command warns of anything. */
  async runQuietly(command, options) {
    const { stdout, stderr } = await this.run(command, options);
    assert.equal(stderr.trim(), '', `${command.join(' ')} printed:\n${stderr}`);
    return stdout;
  }

  async report(command, options) {
    return JSON.parse(await this.runQuietly(command, options));
  }

  install(...packages) {
    const flags = ['--loglevel=error', '--no-audit', '--no-fund', '--prefer-offline'];
    return this.run(['npm', 'install', ...flags, '--save-exact', ...packages]);
  }

  /** Starts the server that `commandFor(port)` names, posts to it once, and stops it. */
  async ask(commandFor, { path = '/', body, ...options }) {
    const port = await freePort();
    const [command, ...args] = commandFor(port);
    const server = spawn(command, args, { ...this.#options(options), detached: true });
    const closed = once(server, 'close');
    let output = '';
    for (const stream of [server.stdout, server.stderr])
      stream.on('data', (text) => (output += text));
    const isRunning = () => server.exitCode === null && server.signalCode === null;
    try {
      while (isRunning()) {
        const url = `http://127.0.0.1:${port}${path}`;
        const response = await fetch(url, { method: 'POST', body }).catch(() => setTimeout(200));
        if (response === undefined) continue;
        const text = await response.text();
        assert.ok(response.ok, `${command} gave ${text}\n${output}`);
        return { report: JSON.parse(text), output };
      }
      assert.fail(`${command} stopped:\n${output}`);
    } finally {
      if (isRunning()) process.kill(-server.pid, 'SIGKILL');
      await closed;
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
