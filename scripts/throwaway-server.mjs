import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * Uses the server that the environment `variable` names. If it names none, `launch(directory)`
 * starts one in a temporary directory and gives `{ url, kill }`.
 */
export async function useOrLaunch(variable, launch) {
  const given = process.env[variable];
  if (given) return { env: { [variable]: given }, stop: async () => {} };

  const directory = mkdtempSync(join(tmpdir(), 'toolwright-server-'));
  const removeDirectory = () => rmSync(directory, { recursive: true, force: true });
  try {
    const { url, kill } = await launch(directory);
    return { env: { [variable]: url }, stop: () => kill().then(removeDirectory) };
  } catch (error) {
    removeDirectory();
    throw error;
  }
}

export async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}
