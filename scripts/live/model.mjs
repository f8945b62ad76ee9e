import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { cachedFile, inCache } from './cache.mjs';
import { convert, SOURCE_FILES } from './convert.mjs';

const REPO = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const REVISION = '12fd25f77366fa6b3b4b768ec3050bf629380bac';
const REFUSALS = [401, 403, 404, 429];

/** The hub answered, and would not give the file. */
export class HubRefusal extends Error {}

/** The GGUF that `TOOLWRIGHT_GGUF` names, or else the test model, as `{ name, path }`. */
export async function findModel(signal) {
  const given = process.env.TOOLWRIGHT_GGUF;
  if (!given) return { name: REPO, path: await testModel(signal) };

  const name = basename(given, '.gguf');
  const [, repo, file] = /^hf:([\w-][\w.-]*\/[\w.-]+)\/(.+\.gguf)$/.exec(given) ?? [];
  if (repo) return { name, path: await download(repo, 'main', file, signal) };
  // npm runs a script in the project's root, wherever the command was typed.
  const path = resolve(process.env.INIT_CWD ?? '', given);
  if (existsSync(path)) return { name, path };
  throw new Error(
    `TOOLWRIGHT_GGUF is "${given}", and there is no such file. Give a path, or hf:OWNER/REPO/FILE.gguf.`,
  );
}

function testModel(signal) {
  const preamble = readFileSync(new URL('tools.jinja', import.meta.url), 'utf8');
  const edition = createHash('sha256').update(preamble).digest('hex').slice(0, 8);
  return cachedFile(inCache('models', REPO, REVISION, `${edition}.gguf`), async () => {
    const paths = [];
    for (const file of SOURCE_FILES) paths.push(await download(REPO, REVISION, file, signal));
    return convert(paths, preamble);
  });
}

function download(repo, revision, file, signal) {
  return cachedFile(inCache('models', repo, revision, file), async () => {
    const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
    const url = `${hub}/${repo}/resolve/${revision}/${file}`;
    console.error(`Downloading ${file} of ${repo}`);
    const response = await fetch(url, { signal }).catch((cause) => {
      throw new Error(`${hub} cannot be reached. Set TOOLWRIGHT_GGUF to a model of your own.`, {
        cause,
      });
    });
    if (response.ok) return response.body;
    await response.body?.cancel();
    const Failure = REFUSALS.includes(response.status) ? HubRefusal : Error;
    throw new Failure(`The hub answered ${response.status} for ${url}`);
  });
}
