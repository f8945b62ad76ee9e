// Calls per second through `toolwright/bullmq`, beside bare BullMQ jobs that do the same work: send
// two numbers to a worker process, and wait for their sum. The contenders take turns in one run.
// TOOLWRIGHT_DIST names another build, and REDIS_URL a server other than a throwaway one.
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism, cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { Queue, QueueEvents, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { start } from '../services/redis.mjs';
import { built } from './built.mjs';

const ROUNDS = 31;
const ROUND_MS = 500;
const WORKER_CONCURRENCY = 16;
const IN_FLIGHT = [1, 16, 128];
const WARM_UP_ROUNDS = 8;

const { defineTool, ToolRegistry } = built();
const { remoteTools, serveTools } = built('./bullmq');

const add = ({ a, b }) => ({ sum: a + b });

async function serveBare(connection, queue) {
  const options = { connection, concurrency: WORKER_CONCURRENCY };
  await new Worker(queue, async (job) => add(job.data), options).waitUntilReady();
}

const contenders = {
  // BullMQ's own way to wait for an answer. It needs finished jobs to be kept for a while.
  waitUntilFinished: {
    serve: serveBare,
    async connect(connection, name) {
      const queue = new Queue(name, { connection, defaultJobOptions: { removeOnComplete: 1000 } });
      const events = new QueueEvents(name, { connection });
      queue.setMaxListeners(0);
      await events.waitUntilReady();
      const call = async (data) => (await queue.add('add', data)).waitUntilFinished(events);
      return { call, close: () => Promise.all([queue.close(), events.close()]) };
    },
  },
  // The least that BullMQ can do: one listener for all answers, and no check for a missed one.
  listener: {
    serve: serveBare,
    async connect(connection, name) {
      const queue = new Queue(name, { connection, defaultJobOptions: { removeOnComplete: true } });
      const events = new QueueEvents(name, { connection, lastEventId: '0' });
      const waiting = new Map();
      events.on('completed', ({ jobId, returnvalue }) => {
        waiting.get(jobId)(returnvalue);
        waiting.delete(jobId);
      });
      let count = 0;
      const call = (data) =>
        new Promise((answer, reject) => {
          const jobId = `job-${++count}`;
          waiting.set(jobId, answer);
          queue.add('add', data, { jobId }).catch(reject);
        });
      return { call, close: () => Promise.all([queue.close(), events.close()]) };
    },
  },
  toolwright: {
    async serve(connection, queue) {
      const number = { type: 'number' };
      const params = { type: 'object', properties: { a: number, b: number }, required: ['a', 'b'] };
      const tool = defineTool({ name: 'add', description: 'Adds.', params, run: add });
      const options = { connection, queue, concurrency: WORKER_CONCURRENCY };
      await serveTools(new ToolRegistry().register(tool), options).ready;
    },
    async connect(connection, queue) {
      const tools = await remoteTools({ connection, queue });
      const registry = new ToolRegistry().register(tools);
      const call = async (data) =>
        (await registry.call({ id: 'call', name: 'add', arguments: data })).origin;
      return { call, close: tools.close };
    },
  },
};

async function callsPerSecond({ call }, inFlight) {
  const began = performance.now();
  let count = 0;
  const lane = async () => {
    while (performance.now() - began < ROUND_MS) {
      const a = count++;
      assert.equal((await call({ a, b: 1 })).sum, a + 1);
    }
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  return (count * 1000) / (performance.now() - began);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const percent = (ratio) => `${Math.round(ratio * 100)}%`;

async function compare(clients, inFlight) {
  const names = Object.keys(clients);
  const rates = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const name of round % 2 ? names : names.toReversed()) {
      rates[name].push(await callsPerSecond(clients[name], inFlight));
    }
  }
  const rate = (name) => Math.round(median(rates[name]));
  const beside = (name) => {
    const ratios = rates.toolwright.map((ours, round) => ours / rates[name][round]);
    const range = `${percent(Math.min(...ratios))} to ${percent(Math.max(...ratios))}`;
    return `${rate(name)} | ${percent(median(ratios))} (${range})`;
  };
  const cells = [inFlight, rate('toolwright'), beside('waitUntilFinished'), beside('listener')];
  return `| ${cells.join(' | ')} |`;
}

async function main() {
  const { env, stop } = await start();
  const url = env.REDIS_URL;
  const run = `bench-${Date.now()}`;
  const [workers, clients] = [[], {}];
  try {
    for (const [name, { connect }] of Object.entries(contenders)) {
      workers.push(fork(fileURLToPath(import.meta.url), [name, url, `${run}-${name}`]));
      await once(workers.at(-1), 'message');
      clients[name] = await connect({ url }, `${run}-${name}`);
    }
    console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}`);
    console.log(`Calls per second: medians of ${ROUNDS} rounds of ${ROUND_MS} ms\n`);
    console.log('| In flight | Toolwright | `waitUntilFinished` | Ratio | One listener | Ratio |');
    console.log('|---|---|---|---|---|---|');
    for (let round = 0; round < WARM_UP_ROUNDS; round++) {
      for (const client of Object.values(clients)) await callsPerSecond(client, WORKER_CONCURRENCY);
    }
    for (const inFlight of IN_FLIGHT) console.log(await compare(clients, inFlight));
  } finally {
    await Promise.all(Object.values(clients).map((client) => client.close()));
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
    const redis = new Redis(url);
    for await (const keys of redis.scanStream({ match: `bull:${run}-*` })) {
      if (keys.length > 0) await redis.del(keys);
    }
    redis.disconnect();
    await stop();
  }
}

const [role, url, queue] = process.argv.slice(2);
if (role === undefined) await main();
else {
  await contenders[role].serve({ url }, queue);
  process.on('disconnect', () => process.exit()).send('ready');
}
