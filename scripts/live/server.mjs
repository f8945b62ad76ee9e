import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../throwaway-server.mjs';
import { cachedFile, inCache } from './cache.mjs';
import { findModel } from './model.mjs';

const BUILD = 9222;
const POLL_MS = 200;
const SETTINGS = '--jinja --parallel 1 --ctx-size 8192 --temp 0 --reasoning off'.split(' ');

/**
 * Starts llama.cpp on loopback, and gives `{ url, model, stop }`. `TOOLWRIGHT_LLAMA_SERVER` may
 * name the program, or the address of a running server, which is then left as it is.
 */
export async function startLocalModel(signal) {
  const given = process.env.TOOLWRIGHT_LLAMA_SERVER;
  if (/^https?:/.test(given)) return useRunning(given, signal);

  const { name, path } = await findModel(signal);
  const program = given || (await install(signal));
  const port = String(await freePort());
  const args = ['--model', path, '--alias', name, '--host', '127.0.0.1', '--port', port];
  const server = spawn(program, [...args, ...SETTINGS], { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = new Promise((resolve) => server.on('close', resolve));
  const stop = async () => {
    server.kill('SIGKILL');
    await closed;
  };

  let log = '';
  server.stderr.on('data', (text) => (log = (log + text).slice(-2000)));
  let failure;
  server.on('error', (cause) => {
    failure = new Error(`${program} cannot be run. Check TOOLWRIGHT_LLAMA_SERVER.`, { cause });
  });
  closed.then(() => (failure ??= new Error(`${program} stopped as it started:\n${log}`)));

  const url = `http://127.0.0.1:${port}/v1`;
  try {
    while (!(await fetch(`${url}/health`, { signal }).catch(() => {}))?.ok) {
      if (failure) throw failure;
      await sleep(POLL_MS, undefined, { signal });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  closed.then(() => {
    if (!server.killed)
      console.error(`llama.cpp stopped (${server.signalCode ?? server.exitCode}):\n${log}`);
  });
  return { url, model: name, stop };
}

async function useRunning(address, signal) {
  const url = address.replace(/(\/v1)?\/*$/, '/v1');
  try {
    const { data } = await (await fetch(`${url}/models`, { signal })).json();
    return { url, model: data[0].id, stop: async () => {} };
  } catch (cause) {
    throw new Error(`No model is served at ${url}. Check TOOLWRIGHT_LLAMA_SERVER.`, { cause });
  }
}

async function install(signal) {
  const prefix = inCache(`llama.cpp-${BUILD}`);
  await cachedFile(join(prefix, 'installed'), async () => {
    console.error(`Installing llama.cpp ${BUILD} from conda-forge`);
    rmSync(prefix, { recursive: true, force: true });
    const args = [
      'create',
      '-qy',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      `llama.cpp=${BUILD}=cpu*`,
    ];
    const advice = 'Install micromamba, or set TOOLWRIGHT_LLAMA_SERVER to your own llama-server.';
    const installer = spawn('micromamba', args, { stdio: 'inherit', signal });
    const [code] = await once(installer, 'exit').catch((cause) => {
      throw new Error(advice, { cause });
    });
    if (code !== 0) throw new Error('micromamba could not install llama.cpp.');
    return '';
  });
  return join(prefix, 'bin', 'llama-server');
}
