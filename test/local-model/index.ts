import { execFileSync, fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const MODEL = 'Xenova/all-MiniLM-L6-v2';

/** The model's library is large, so it is installed here, apart from the SDK's own dependencies. */
export const STAGE = resolve('.toolwright/local-model');

/** Why the hub will not give the model, or '' if it will. Jest must know at once what to skip. */
export function hubRefusal() {
  const script = `fetch('https://huggingface.co/${MODEL}/resolve/main/config.json').then(
    ({ ok, status }) => console.log(ok ? '' : 'HTTP ' + status),
    (error) => console.log(String(error.cause ?? error)))`;
  return String(spawnSync(process.execPath, ['--eval', script]).stdout).trim();
}

export function install() {
  const lock = readFileSync(join(__dirname, 'package-lock.json'), 'utf8');
  const stamp = join(STAGE, 'installed');
  for (const file of ['package.json', 'package-lock.json', 'serve.mjs']) {
    cpSync(join(__dirname, file), join(STAGE, file));
  }
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  rmSync(stamp, { force: true });
  // The package holds the CPU runtime. Its install script would download one for GPUs.
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: STAGE });
  writeFileSync(stamp, lock);
}

/** An `embed` for one caller at a time, which computes each text once. */
export function startModel() {
  const child = fork(join(STAGE, 'serve.mjs'), [MODEL], { execArgv: [] });
  const ended = new AbortController();
  child.once('exit', () => ended.abort());
  const known = new Map();
  async function embed(texts) {
    const fresh = texts.filter((text) => !known.has(text));
    if (fresh.length > 0) {
      child.send(fresh);
      const [vectors] = await once(child, 'message', { signal: ended.signal });
      fresh.forEach((text, at) => known.set(text, vectors[at]));
    }
    return texts.map((text) => known.get(text));
  }
  return { embed, close: () => child.kill() };
}
