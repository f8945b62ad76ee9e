import { spawn } from 'node:child_process';
import { freePort, useOrLaunch } from '../throwaway-server.mjs';

export const start = () => useOrLaunch('REDIS_URL', launch);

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
