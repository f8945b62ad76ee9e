import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { launch } from '../../../scripts/services/redis.mjs';
import { afterTest, aborted, deferred, newQueue, tool, until } from './support/setup';

/** A server of the test's own, which it may stop. */
async function ownRedis() {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-outage-'));
  let server = await launch(directory);
  afterTest(() => server.kill().then(() => rmSync(directory, { recursive: true })));
  const restart = async () => (server = await launch(directory, server.port));
  return { ...newQueue(server.url), stop: () => server.kill(), restart };
}

test('with Redis down, remoteTools rejects and says so', async () => {
  const { stop, connect, logger } = await ownRedis();
  await stop();
  await expect(connect({ unavailableAfterMs: 1000 })).rejects.toThrow(
    /Redis did not answer within 1000 ms \(.*ECONNREFUSED/,
  );
  expect(logger.warn).toHaveBeenCalledTimes(1);
});

test('calls fail while Redis is down, do not run later, and work once it is back', async () => {
  const { stop, restart, serve, connect } = await ownRedis();
  const started = deferred();
  const ping = jest.fn(() => 'pong');
  const wait = ({ signal }) => (started.resolve(signal), aborted(signal));
  await serve([tool('ping', ping), tool('wait', wait)]);
  const { call } = await connect({ unavailableAfterMs: 1500 });
  const running = call('wait');
  const signal = await started.promise;

  await stop();
  expect((await running).error).toEqual({
    code: 'outcome_unknown',
    message: expect.stringMatching(/Redis did not answer for 1500 ms\. Its outcome is unknown/),
  });
  expect((await call('ping')).error).toEqual({
    code: 'unavailable',
    message: 'ping has not run: Redis did not answer for 1500 ms.',
  });

  await restart();
  await aborted(signal);
  await until(async () => (await call('ping')).ok);
  expect(ping).toHaveBeenCalledTimes(1);
});

test('broken connections lose no result and repeat no call', async () => {
  const { serve, connect, redis } = await ownRedis();
  const runs = [];
  const note = async function* ({ deps: n }) {
    runs.push(n);
    if (n % 60 === 30) void redis.client('KILL', 'TYPE', 'normal');
    yield* [n, -n];
  };
  await serve([tool('note', note)], { leaseMs: 5000 });
  const { registry } = await connect({ deps: (n) => n, unavailableAfterMs: 20_000 });

  const lane = async (first) => {
    for (let n = first; n <= 240; n += 8) {
      const seen = [];
      for await (const result of registry.stream({ name: 'note' }, { deps: n })) {
        seen.push(result.origin ?? result.error);
      }
      expect(seen).toEqual([n, -n]);
    }
  };
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(lane));
  expect([runs.length, new Set(runs).size]).toEqual([240, 240]);
});

test('after a quick restart, only the idempotent call runs again', async () => {
  const { stop, restart, serve, connect } = await ownRedis();
  const hangsFirst = () =>
    jest.fn(() => 'again').mockImplementationOnce(({ signal }) => aborted(signal));
  const [charge, lookUp] = [hangsFirst(), hangsFirst()];
  await serve([tool('charge', charge), tool('look_up', lookUp, { idempotent: true })]);
  const { call } = await connect({ unavailableAfterMs: 20_000 });
  const results = [call('charge'), call('look_up')];
  await until(() => charge.mock.calls.length && lookUp.mock.calls.length);

  await stop();
  await restart();
  expect((await results[0]).error.code).toBe('outcome_unknown');
  expect((await results[1]).origin).toBe('again');
  expect(charge).toHaveBeenCalledTimes(1);
});

test('a job that comes back from a snapshot does not run again', async () => {
  const { stop, restart, serve, connect, redis, queue, keys } = await ownRedis();
  const charge = jest.fn(() => 'paid');
  const patient = { unavailableAfterMs: 50_000, leaseMs: 200_000 };
  const first = await serve([tool('charge', charge)]);
  const { call } = await connect(patient);
  await first.close();
  const result = call('charge');
  await until(() => redis.llen(`bull:${queue}:wait`));
  await redis.save();
  const second = await serve([tool('charge', charge)]);
  expect((await result).origin).toBe('paid');
  await second.close();

  await stop();
  await restart();
  expect(await redis.llen(`bull:${queue}:wait`)).toBe(1);
  await serve([tool('charge', charge)]);
  await until(async () => !(await keys()).some((key) => /^[\da-f]{16}-\d+$/.test(key)));
  expect(charge).toHaveBeenCalledTimes(1);
});

test('a server that is out of memory gives a clear error', async () => {
  const { serve, connect, redis } = await ownRedis();
  const ping = jest.fn();
  await serve([tool('ping', ping)]);
  const { call } = await connect();
  await redis.config('SET', 'maxmemory', '1');

  expect((await call('ping')).error).toEqual({
    code: 'unavailable',
    message: expect.stringMatching(/has not run: Redis refused the job \(.*OOM/),
  });
  expect(ping).not.toHaveBeenCalled();
});

test.each(['up', 'down'])('a worker process exits on close with Redis %s', async (state) => {
  const { stop, spawn, connect } = await ownRedis();
  const worker = await spawn('worker.ts', { hangsAfter: 0 });
  void (await connect()).call('charge', { n: 1 });
  await once(worker.child, 'message');
  if (state === 'down') await stop();

  worker.child.kill('SIGTERM');
  expect(await worker.exited).toEqual([0, null]);
});
