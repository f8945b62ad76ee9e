// Runs one load in ten rounds, and fails on a growing heap, a stray rejection or an open handle.
import assert from 'node:assert/strict';
import * as loads from './loads.mjs';

const ROUNDS = 10;
/** Code is still being optimised, and caches filled, during these. */
const WARM_UP_ROUNDS = 3;
const MAX_GROWTH_MB = 1.5;

process.on('unhandledRejection', (reason) =>
  assert.fail(`An unhandled rejection: ${reason?.stack ?? reason}`),
);
process.on('warning', (warning) => assert.fail(warning));

async function settledHeapMb() {
  for (let n = 0; n < 3; n++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    globalThis.gc();
  }
  await new Promise(setImmediate);
  return process.memoryUsage().heapUsed / 1e6;
}

await settledHeapMb();
const handlesBefore = process.getActiveResourcesInfo();
const { title, round } = loads[process.argv[2]](ROUNDS);
const start = performance.now();
const heaps = [];
for (let n = 0; n < ROUNDS; n++) {
  await round(n);
  heaps.push(await settledHeapMb());
}

assert.deepEqual(process.getActiveResourcesInfo(), handlesBefore, 'A handle was left open.');
const seconds = ((performance.now() - start) / 1000).toFixed(0);
console.log(
  `${title} in ${seconds} s. Heap after each round, MB: ${heaps.map((mb) => mb.toFixed(1)).join(' ')}`,
);
assert.ok(heaps.at(-1) - heaps[WARM_UP_ROUNDS - 1] < MAX_GROWTH_MB, 'The heap grew.');
