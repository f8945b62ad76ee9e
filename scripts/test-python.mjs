// Runs the tests against MCP's official Python SDK, which it installs once in the user's cache.
import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const requirements = 'packages/mcp/test/python/requirements.txt';
const digest = createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12);
const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const venv = join(cache, 'toolwright', `python-${digest}`);
const python = join(venv, 'bin', 'python');
const installed = join(venv, 'installed');

if (!existsSync(installed) || !existsSync(python)) {
  const run = (command, ...args) => execFileSync(command, args, { stdio: 'inherit' });
  try {
    run('python3', '-m', 'venv', '--clear', venv);
    run(python, '-m', 'pip', 'install', '-qq', '--disable-pip-version-check', '-r', requirements);
  } catch {
    console.error('Could not install the MCP SDK. It needs python3 3.11 or later, with venv.');
    process.exit(1);
  }
  writeFileSync(installed, '');
}

const jest = ['run', '-s', 'jest', '--', ...process.argv.slice(2), '--selectProjects', 'python'];
const env = { ...process.env, TOOLWRIGHT_PYTHON: python };
process.exitCode = spawnSync('npm', jest, { stdio: 'inherit', env }).status ?? 1;
