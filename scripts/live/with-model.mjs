import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { startLocalModel } from './server.mjs';

/** Runs Node with these arguments beside a local model, which stops however the run ends. */
export async function runWithModel(args) {
  const interrupt = new AbortController();
  const { signal } = interrupt;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interrupt.abort(name));

  let server;
  try {
    server = await startLocalModel(signal);
    const env = {
      ...process.env,
      TOOLWRIGHT_PROVIDER: 'llama.cpp',
      TOOLWRIGHT_LOCAL_URL: server.url,
      TOOLWRIGHT_LOCAL_MODEL: server.model,
    };
    const child = spawn(process.execPath, args, { env, stdio: 'inherit', signal });
    const [code] = await once(child, 'exit');
    process.exitCode = code ?? 1;
  } catch (error) {
    if (!signal.aborted) throw error;
    process.exitCode = 128 + constants.signals[signal.reason];
  } finally {
    await server?.stop();
  }
}

export function fail(error) {
  console.error(error.cause ? `${error.message} (${error.cause.message})` : error.message);
  process.exitCode = 1;
}
