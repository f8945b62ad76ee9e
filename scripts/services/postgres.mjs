import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort, useOrLaunch } from '../throwaway-server.mjs';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';

export const start = () =>
  useOrLaunch('DATABASE_URL', async (directory) => {
    try {
      const user = { ...unprivilegedUser(), cwd: directory };
      const password = await createCluster(directory, user);
      const port = await freePort();
      const url = `postgres://toolwright:${password}@127.0.0.1:${port}/postgres`;
      return { url, kill: await launch(port, user) };
    } catch (cause) {
      if (cause.code !== 'ENOENT') throw cause;
      throw new Error('Install PostgreSQL, or set DATABASE_URL to a running server.', { cause });
    }
  });

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** Debian keeps the server's programs off the PATH. */
function program(name) {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const paths = versions
    .sort((a, b) => b - a)
    .map((one) => join(DEBIAN_VERSIONS, one, 'bin', name));
  return paths.find((path) => existsSync(path)) ?? name;
}

async function createCluster(directory, user) {
  const password = randomBytes(12).toString('hex');
  const passwordFile = join(directory, 'password');
  writeFileSync(passwordFile, password);
  if (user.uid) for (const path of [directory, passwordFile]) chownSync(path, user.uid, user.gid);
  const access = ['--username=toolwright', '--pwfile=password', '--auth=scram-sha-256'];
  const args = ['--pgdata=data', '--encoding=UTF8', '--no-locale', '--no-sync', ...access];
  await promisify(execFile)(program('initdb'), args, user);
  return password;
}

async function launch(port, user) {
  const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'fsync=off'];
  const server = spawn(program('postgres'), args, { ...user, stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = new Promise((resolve) => server.on('close', resolve));
  await new Promise((resolve, reject) => {
    let log = '';
    server.stderr.on('data', function watch(text) {
      if (!(log += text).includes('ready to accept connections')) return;
      server.stderr.off('data', watch).resume();
      resolve();
    });
    server.on('error', reject);
    closed.then(() => reject(new Error(`PostgreSQL stopped as it started:\n${log}`)));
  });
  const shutDown = () => server.kill('SIGINT');
  process.once('exit', shutDown);
  return async () => {
    process.off('exit', shutDown);
    // `pool.end()` resolves before its sockets close, and to cut them off raises an error there.
    server.kill('SIGTERM');
    const impatience = setTimeout(shutDown, 2000);
    await closed;
    clearTimeout(impatience);
  };
}
