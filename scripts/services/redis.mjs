import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Uses the server at REDIS_URL, or else starts a throwaway one. */
export async function start() {
  const { REDIS_URL } = process.env;
  if (REDIS_URL) return { env: { REDIS_URL }, stop: async () => {} };

  const directory = mkdtempSync(join(tmpdir(), 'toolwright-redis-'));
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true });
  try {
    const { url, kill } = await launch(directory);
    return { env: { REDIS_URL: url }, stop: () => kill().then(removeDirectory) };
  } catch (error) {
    removeDirectory();
    throw error;
  }
}

/** Starts `redis-server` on loopback. It writes to `directory` only when told to SAVE. */
export async function launch(directory, port) {
  port ??= await freePort();
  const args = ['--bind', '127.0.0.1', '--port', String(port), '--dir', directory, '--save', ''];
  const server = spawn('redis-server', args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = new Promise((resolve) => server.on('close', resolve));
  await new Promise((resolve, reject) => {
    let log = '';
    server.stdout.on('data', (text) => {
      if ((log += text).includes('Ready to accept connections')) resolve();
    });
    server.on('error', (cause) =>
      reject(new Error('Install redis-server, or set REDIS_URL to a running one.', { cause })),
    );
    closed.then(() => reject(new Error(`redis-server stopped as it started:\n${log}`)));
  });
  const kill = async () => {
    server.kill('SIGKILL');
    await closed;
  };
  return { url: `redis://127.0.0.1:${port}`, port, kill };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
