import { once } from 'node:events';
import { newQueue, until } from './support/setup';

const leaseMs = 4000;

test('three workers, 2,000 calls and one death: one result each, and no charge twice', async () => {
  const { spawn, connect, redis, queue, keys } = newQueue();
  const [doomed] = await Promise.all([
    // It hangs before it is killed, so that calls of both kinds are surely under way.
    spawn('worker.ts', { leaseMs, concurrency: 32, hangsAfter: 100 }),
    spawn('worker.ts', { leaseMs }),
    spawn('worker.ts', { leaseMs }),
  ]);
  const isCharge = (n) => n % 2 === 1;
  const hanging = [];
  doomed.child.on('message', ({ hanging: n }) => {
    hanging.push(n);
    if (new Set(hanging.map(isCharge)).size === 2) doomed.kill();
  });
  const { registry } = await connect();
  const announced = [];
  registry.events.on('result', ({ meta }) => announced.push(meta.callId));

  const requests = Array.from({ length: 2000 }, (_, n) => ({
    id: `c${n}`,
    name: isCharge(n) ? 'charge' : 'look_up',
    arguments: { n },
  }));
  const results = await registry.callAll(requests, { concurrency: 200 });
  expect(await doomed.exited).toEqual([null, 'SIGKILL']);
  // The dead worker's jobs come round again. They must have, before the starts are counted.
  await until(async () => !(await keys()).some((key) => /^[\da-f]{16}-\d+$/.test(key)));
  const starts = await redis.hgetall(`${queue}-starts`);

  expect(announced.sort()).toEqual(requests.map(({ id }) => id).sort());
  results.forEach((result, n) => {
    if (result.ok) expect(result.origin.n).toBe(n);
    else expect([isCharge(n), result.error.code]).toEqual([true, 'outcome_unknown']);
    if (isCharge(n)) expect(Number(starts[n] ?? 0)).toBeLessThanOrEqual(1);
  });
  for (const n of hanging) {
    if (isCharge(n)) expect(results[n].resultForLlm).toMatch(/outcome is unknown/);
    else expect([results[n].ok, starts[n]]).toEqual([true, '2']);
  }
  expect(results.filter(({ ok }) => !ok).length).toBeLessThanOrEqual(32);
}, 120_000);

test('when the only worker dies, its calls end with an unknown outcome', async () => {
  const { spawn, connect } = newQueue();
  const worker = await spawn('worker.ts', { leaseMs, hangsAfter: 0 });
  const { call } = await connect({ unavailableAfterMs: 1000 });
  const results = [];
  for (const name of ['charge', 'look_up']) {
    results.push(call(name, { n: 1 }));
    await once(worker.child, 'message');
  }
  await worker.kill();

  expect((await Promise.all(results)).map(({ error }) => error)).toEqual([
    { code: 'outcome_unknown', message: expect.stringMatching(/its worker was lost/) },
    { code: 'outcome_unknown', message: expect.stringMatching(/no worker served/) },
  ]);
});

test('an idempotent stream goes on elsewhere, and repeats no value', async () => {
  const { spawn, connect } = newQueue();
  const doomed = await spawn('worker.ts', { leaseMs, hangsAfter: 0 });
  const { registry } = await connect();
  const replaced = once(doomed.child, 'message')
    .then(() => spawn('worker.ts'))
    .then(doomed.kill);

  const seen = [];
  for await (const { origin } of registry.stream({ name: 'count' })) seen.push(origin);
  await replaced;
  expect(seen).toEqual([1, 2, 3]);
});
