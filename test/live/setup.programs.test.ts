import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { temporaryFolder } from '../support/run-example';

const folder = temporaryFolder({ 'mine.gguf': '' });

const status = (code) => (response) => response.writeHead(code).end();
const cutOff = (response) =>
  response.writeHead(200, { 'content-length': 99 }).write('GGUF', () => response.destroy());

/** Runs a script with an empty cache, and a hub on loopback that answers in this way. */
async function runWithHub(answer, { script = 'test.mjs', ...variables } = {}) {
  const hub = createServer((_, response) => answer(response)).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  const cache = mkdtempSync(join(folder, 'cache-'));
  const env = {
    HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}`,
    XDG_CACHE_HOME: cache,
    PATH: folder,
    ...variables,
  };
  const { code, stderr } = await new Promise((resolve) => {
    execFile(process.execPath, [`scripts/live/${script}`], { env }, (error, _, stderr) =>
      resolve({ code: error?.code ?? 0, stderr }),
    );
  });
  hub.close();
  const entries = readdirSync(cache, { recursive: true, withFileTypes: true });
  return { code, stderr, cached: entries.filter((entry) => entry.isFile()) };
}

it.each([403, 404])('skips the live tests loudly when the hub answers %i', async (refusal) => {
  const { code, stderr } = await runWithHub(status(refusal));
  expect(stderr).toContain(`SKIPPED: NO LIVE MODEL WAS TESTED.\nThe hub answered ${refusal}`);
  expect(code).toBe(0);
});

const named = { TOOLWRIGHT_GGUF: 'hf:owner/repo/model.gguf' };
const mine = { TOOLWRIGHT_GGUF: join(folder, 'mine.gguf') };

it.each([
  ['the hub breaks', status(500), {}, 'answered 500'],
  ['the hub hangs up', (response) => response.destroy(), {}, 'cannot be reached'],
  ['the hub sends another file', (response) => response.end('<p>Sign in'), {}, 'is not the one'],
  ['a download is cut off', cutOff, named, 'terminated'],
  ['a model that was asked for is refused', status(403), named, 'answered 403'],
  ["an example's model is refused", status(403), { script: 'run.mjs' }, 'answered 403'],
  ['a model is not at its path', status(403), { TOOLWRIGHT_GGUF: 'no.gguf' }, 'no such file'],
  ['micromamba is missing', status(403), mine, 'Install micromamba'],
  [
    'the server stops as it starts',
    status(403),
    { ...mine, TOOLWRIGHT_LLAMA_SERVER: process.execPath },
    'stopped as it started',
  ],
])('fails, and caches nothing, when %s', async (_, answer, variables, message) => {
  const { code, stderr, cached } = await runWithHub(answer, variables);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('SKIPPED');
  expect({ code, cached }).toEqual({ code: 1, cached: [] });
});
