import { fork } from 'node:child_process';
import { once } from 'node:events';

const QUIET = {
  PATH: process.env.PATH,
  TOOLWRIGHT_DIST: process.env.TOOLWRIGHT_DIST,
  NODE_ENV: 'production',
  LANGSMITH_TRACING: 'false',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  MASTRA_TELEMETRY_DISABLED: '1',
};

/** A contender in a process of its own, started when first asked. */
export class Contender {
  #child;

  constructor(name, path, { schema, isPeer = true, hasLoop = true } = {}) {
    Object.assign(this, { name, path, schema, isPeer, hasLoop });
  }

  /** Resolves to undefined if the sample takes longer than `limitMs`. */
  async sample(request, limitMs) {
    const child = this.#child ?? (await this.#start());
    const timer = setTimeout(() => child.kill('SIGKILL'), limitMs);
    child.send(request);
    const value = await this.#answer(child);
    clearTimeout(timer);
    return value;
  }

  async stop() {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  async #start() {
    const child = fork(
      new URL('worker.mjs', import.meta.url),
      [new URL(this.path, import.meta.url)],
      {
        execArgv: ['--expose-gc', '--max-old-space-size=8192'],
        env: { ...QUIET, BENCH_SCHEMA: this.schema },
      },
    );
    child.once('exit', () => (this.#child = undefined));
    await this.#answer(child);
    return (this.#child = child);
  }

  #answer(child) {
    return new Promise((resolve, reject) => {
      const exited = (code) =>
        code ? reject(new Error(`${this.name} failed.`)) : resolve(undefined);
      child.once('exit', exited);
      child.once('message', (value) => {
        child.off('exit', exited);
        resolve(value);
      });
    });
  }
}
