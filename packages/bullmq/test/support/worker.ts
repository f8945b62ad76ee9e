// A worker process. Each tool notes its start in Redis, where the test can count it.
import { setTimeout as sleep } from 'node:timers/promises';
import Redis from 'ioredis';
import { defineTool, ToolRegistry } from 'toolwright';
import { serveTools } from 'toolwright/bullmq';

const { hangsAfter = Infinity, ...options } = JSON.parse(process.argv[2]);
const redis = new Redis(options.connection).on('error', () => {});
const params = { type: 'object', properties: { n: { type: 'integer' } } };
let startCount = 0;

async function work({ n }) {
  const hangs = ++startCount > hangsAfter;
  await redis.hincrby(`${options.queue}-starts`, n, 1);
  if (hangs) {
    process.send({ hanging: n });
    await new Promise(() => {});
  }
  await sleep(n % 3);
  return { n, pid: process.pid };
}

async function* count() {
  yield* [1, 2];
  await work({ n: 0 });
  yield 3;
}

const common = { description: 'Does some work.', params };
const registry = new ToolRegistry().register([
  defineTool({ ...common, name: 'charge', run: work }),
  defineTool({ ...common, name: 'look_up', idempotent: true, run: work }),
  defineTool({ ...common, name: 'count', idempotent: true, run: count }),
]);
const worker = serveTools(registry, { ...options, logger: { warn() {}, error: console.error } });
void worker.ready.then(() => process.send('ready'));
process.once('SIGTERM', async () => {
  await worker.close({ timeoutMs: 100 });
  redis.disconnect();
  process.disconnect();
});
