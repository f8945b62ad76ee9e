import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Redis from 'ioredis';
import { defineTool, Neural, ToolRegistry } from 'toolwright';
import { remoteTools, serveTools } from 'toolwright/bullmq';

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
export const afterTest = (cleanUp) => cleanUps.push(cleanUp);

export const tool = (name, run, options = {}) =>
  defineTool({ name, description: `Runs ${name}.`, mergeContext: true, run, ...options });

export const aborted = (signal) =>
  signal.aborted ? Promise.resolve() : once(signal, 'abort').then(() => {});

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

/** Waits for a state that sends no event. The test's own time limit ends it. */
export async function until(holds) {
  while (!(await holds())) await sleep(20);
}

/** A queue of the test's own, and the ways to join it. */
export function newQueue(url = process.env.REDIS_URL) {
  const queue = `test-${randomUUID()}`;
  const logger = { warn: jest.fn(), error: jest.fn() };
  const shared = { connection: url, queue, logger };
  const redis = new Redis(url, { maxRetriesPerRequest: null, retryStrategy: () => 50 });
  redis.on('error', () => {});
  const keys = async () =>
    (await redis.keys(`bull:${queue}:*`)).map((key) => key.slice(`bull:${queue}:`.length)).sort();
  afterTest(async () => {
    if (redis.status === 'ready') {
      for (const key of await redis.keys(`*${queue}*`)) await redis.del(key);
    }
    redis.disconnect();
  });

  async function serve(tools, options = {}) {
    const registry = Array.isArray(tools) ? new ToolRegistry().register(tools) : tools;
    const worker = serveTools(registry, { ...shared, ...options });
    afterTest(() => worker.close({ timeoutMs: 0 }));
    await worker.ready;
    return worker;
  }

  async function connect(options = {}, registryOptions = {}) {
    const tools = await remoteTools({ ...shared, ...options });
    afterTest(() => tools.close({ timeoutMs: 0 }));
    const registry = new ToolRegistry({ neural: new Neural(), ...registryOptions }).register(tools);
    const call = (name, args = {}, more = {}) => registry.call({ name, arguments: args }, more);
    return { tools, registry, call };
  }

  /** Runs a file of this folder as a process of its own, until it says that it is ready. */
  async function spawn(file, options = {}) {
    const given = JSON.stringify({ connection: url, queue, ...options });
    const child = fork(join(__dirname, file), [given], { execArgv: ['--import', 'tsx'] });
    const exited = once(child, 'exit');
    const kill = () => {
      child.kill('SIGKILL');
      return exited;
    };
    afterTest(kill);
    await once(child, 'message');
    return { child, exited, kill };
  }

  return { queue, url, shared, logger, redis, keys, serve, connect, spawn };
}
