import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { cachedFile, inCache } from './cache.mjs';
import { convert } from './convert.mjs';

const REPO = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const REVISION = '12fd25f77366fa6b3b4b768ec3050bf629380bac';
const DIGESTS = {
  'config.json': '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a',
  'tokenizer.json': '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
  'tokenizer_config.json': '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
  'model.safetensors': '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
};
const REFUSALS = [401, 403, 404, 429];

const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** The hub answered, and would not give the file. */
export class HubRefusal extends Error {}

/** The GGUF that `TOOLWRIGHT_GGUF` names, or else the test model, as `{ name, path }`. */
export async function findModel(signal) {
  const given = process.env.TOOLWRIGHT_GGUF;
  if (!given) return { name: REPO, path: await testModel(signal) };

  const name = basename(given, '.gguf');
  const [, repo, file] = /^hf:([\w-][\w.-]*\/[\w.-]+)\/(.+\.gguf)$/.exec(given) ?? [];
  if (repo) {
    const fetchIt = () => download(repo, 'main', file, signal);
    return { name, path: await cachedFile(inCache('models', repo, file), fetchIt) };
  }
  // npm runs a script in the project's root, wherever the command was typed.
  const path = resolve(process.env.INIT_CWD ?? '', given);
  if (existsSync(path)) return { name, path };
  throw new Error(
    `TOOLWRIGHT_GGUF is "${given}", and there is no such file. Give a path, or hf:OWNER/REPO/FILE.gguf.`,
  );
}

function testModel(signal) {
  const preamble = readFileSync(new URL('tools.jinja', import.meta.url), 'utf8');
  const edition = sha256(REVISION + preamble).slice(0, 8);
  return cachedFile(inCache('models', REPO, `${edition}.gguf`), async () => {
    const files = {};
    for (const [file, digest] of Object.entries(DIGESTS)) {
      files[file] = await buffer(await download(REPO, REVISION, file, signal));
      if (sha256(files[file]) !== digest) {
        throw new Error(`The hub's ${file} is not the one that ${REPO} published.`);
      }
    }
    return convert(files, preamble);
  });
}

async function download(repo, revision, file, signal) {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const url = `${hub}/${repo}/resolve/${revision}/${file}`;
  console.error(`Downloading ${file} of ${repo}`);
  const response = await fetch(url, { signal }).catch((cause) => {
    const advice = 'Set TOOLWRIGHT_GGUF to a model of your own.';
    throw new Error(`${hub} cannot be reached. ${advice}`, { cause });
  });
  if (response.ok) return response.body;
  await response.body?.cancel();
  const Failure = REFUSALS.includes(response.status) ? HubRefusal : Error;
  throw new Failure(`The hub answered ${response.status} for ${url}`);
}
