import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import { aborted, afterTest, deferred, newQueue, tool, until } from './support/setup';

const BULLMQ_KEYS = ['events', 'id', 'marker', 'meta', 'stalled', 'stalled-check'];

function gate(name = 'gate', options = {}) {
  const [started, release] = [deferred(), deferred()];
  const run = jest.fn(() => (started.resolve(), release.promise));
  return { source: tool(name, run, options), run, started: started.promise, open: release.resolve };
}

function bareQueue({ queue, redis }) {
  const bare = new Queue(queue, { connection: redis });
  afterTest(() => bare.close());
  return bare;
}

test('with no worker, remoteTools rejects and says so', async () => {
  await expect(newQueue().connect({ unavailableAfterMs: 1000 })).rejects.toThrow(
    /No worker served the queue "test-.*" within 1000 ms/,
  );
});

test('remoteTools waits for a worker that is starting', async () => {
  const { serve, connect } = newQueue();
  const connecting = connect({ unavailableAfterMs: 30_000 });
  await serve([tool('ping', () => 'pong')]);
  expect((await (await connecting).call('ping')).origin).toBe('pong');
});

test('once the last worker has left, a call fails and does not run later', async () => {
  const { serve, connect } = newQueue();
  const run = jest.fn(() => 'pong');
  const worker = await serve([tool('ping', run)]);
  const { call } = await connect({ unavailableAfterMs: 1000 });
  await worker.close();

  expect((await call('ping')).error).toEqual({
    code: 'unavailable',
    message: expect.stringMatching(/^ping has not run: no worker served .* for 1000 ms\.$/),
  });
  await serve([tool('ping', run)]);
  expect((await call('ping')).origin).toBe('pong');
  expect(run).toHaveBeenCalledTimes(1);
});

test('a call may outlast both leases and the patience of its caller', async () => {
  const { serve, connect } = newQueue();
  await serve([tool('slow', () => sleep(3500, 'done'))], { leaseMs: 1500, concurrency: 1 });
  const { call } = await connect({ leaseMs: 1500, unavailableAfterMs: 1500, queueTimeoutMs: 1500 });
  expect((await call('slow')).origin).toBe('done');
});

test('a worker runs no more calls at once than its concurrency, in a burst of any size', async () => {
  const { serve, connect } = newQueue();
  let [running, most] = [0, 0];
  const count = async () => {
    most = Math.max(most, ++running);
    await sleep(1);
    running--;
  };
  await serve([tool('count', count)], { concurrency: 4 });
  const { call } = await connect();

  const results = await Promise.all(Array.from({ length: 1200 }, () => call('count')));
  expect(results.filter(({ ok }) => !ok)).toEqual([]);
  expect(most).toBe(4);
});

test('a busy worker gives back the jobs that it fetched ahead, and each runs once', async () => {
  const { serve, connect, redis, queue, logger } = newQueue();
  const { source, run, open } = gate();
  const quick = tool('quick', () => 'done');
  await serve([source, quick], { concurrency: 2 });
  const { call } = await connect();
  for (let i = 0; i < 20; i++) await call('quick');

  const [first, second, ...rest] = Array.from({ length: 4 }, () => call('gate'));
  await until(async () => {
    const events = await redis.xrange(`bull:${queue}:events`, '-', '+');
    return events.some(([, fields]) => /^event,waiting,.*,prev,active$/.test(fields.join()));
  });
  await serve([tool('gate', () => 'idle worker'), quick]);
  expect((await Promise.all(rest)).map(({ origin }) => origin)).toEqual([
    'idle worker',
    'idle worker',
  ]);
  open('busy worker');
  expect([(await first).origin, (await second).origin]).toEqual(['busy worker', 'busy worker']);
  expect(run).toHaveBeenCalledTimes(2);
  expect(logger.warn).not.toHaveBeenCalled();
});

test('a closing worker finishes its calls, and leaves new ones to the others', async () => {
  const { serve, connect } = newQueue();
  const { source, started, open } = gate();
  const old = await serve([source, tool('who', () => 'old')]);
  const { call } = await connect();
  const result = call('gate');
  await started;

  const onClosed = jest.fn();
  const closing = old.close().then(onClosed);
  const later = call('who');
  await serve([source, tool('who', () => 'new')]);
  expect((await later).origin).toBe('new');
  expect(onClosed).not.toHaveBeenCalled();
  open('finished');
  await closing;
  expect((await result).origin).toBe('finished');
});

test('a worker that runs out of time to drain gives its calls up', async () => {
  const { serve, connect } = newQueue();
  const signals = [];
  const tools = (run) => [tool('once', run), tool('again', run, { idempotent: true })];
  const old = await serve(tools(({ signal }) => (signals.push(signal), aborted(signal))));
  const { call } = await connect();
  const [once, again] = [call('once'), call('again')];
  await until(() => signals.length === 2);

  await serve(tools(() => 'new'));
  await old.close({ timeoutMs: 10 });
  expect(signals.map((signal) => signal.aborted)).toEqual([true, true]);
  expect((await once).error.code).toBe('outcome_unknown');
  expect((await again).origin).toBe('new');
});

test('an idempotent call is tried three times at most', async () => {
  const { serve, connect } = newQueue();
  let tries = 0;
  const start = async () => {
    const fatal = ({ signal }) => {
      tries++;
      void worker.close({ timeoutMs: 0 });
      return aborted(signal);
    };
    const worker = await serve([tool('fatal', fatal, { idempotent: true })]);
  };
  await Promise.all([start(), start(), start(), start()]);

  expect((await (await connect()).call('fatal')).error.code).toBe('outcome_unknown');
  expect(tries).toBe(3);
});

test('a closing caller waits for its calls, and refuses new ones', async () => {
  const { serve, connect } = newQueue();
  const { source, started, open, run } = gate();
  await serve([source]);
  const { call, tools } = await connect();
  const result = call('gate');
  const closing = tools.close();

  expect((await call('gate')).error.message).toBe(
    'gate has not run: the remote tools were closed.',
  );
  await started;
  open('finished');
  await closing;
  expect((await result).origin).toBe('finished');
  expect(run).toHaveBeenCalledTimes(1);
});

test('a caller that runs out of time to drain cancels its calls', async () => {
  const { serve, connect } = newQueue();
  const { source, started, run } = gate();
  await serve([source], { leaseMs: 600_000 });
  const { call, tools } = await connect();
  const result = call('gate');
  await started;

  await tools.close({ timeoutMs: 0 });
  expect((await result).error.code).toBe('outcome_unknown');
  await aborted(run.mock.calls[0][0].signal);
});

test('a process stays for its call, and exits without closing its tools', async () => {
  const { serve, spawn } = newQueue();
  await serve([tool('code', () => sleep(200, 7))]);
  expect(await (await spawn('caller.ts')).exited).toEqual([7, null]);
});

test('finished calls leave nothing in Redis', async () => {
  const { serve, connect, keys, redis, queue } = newQueue();
  const worker = await serve([
    tool('ok', () => 'private'),
    tool('bad', () => Promise.reject(new Error('private'))),
    tool('stream', function* () {
      yield 'private';
    }),
  ]);
  const { call, tools } = await connect();
  await Promise.all(['ok', 'bad', 'stream'].map((name) => call(name)));

  const ours = async () => (await keys()).filter((key) => !BULLMQ_KEYS.includes(key));
  const holdsCall = async (key) =>
    key.startsWith('toolwright:inbox')
      ? (await redis.xlen(`bull:${queue}:${key}`)) > 0
      : !/^toolwright:(lease|catalog|workers)/.test(key);
  await until(async () => !(await Promise.all((await ours()).map(holdsCall))).includes(true));
  await Promise.all([tools.close(), worker.close()]);
  expect(await ours()).toEqual([]);
  expect(JSON.stringify(await redis.xrange(`bull:${queue}:events`, '-', '+'))).not.toMatch(
    /private/,
  );
});

test('a job that is delivered twice runs once', async () => {
  const place = newQueue();
  const { source, started, open, run } = gate();
  await place.serve([source]);
  const result = (await place.connect()).call('gate');
  await started;
  await place.serve([source]);

  const bare = bareQueue(place);
  const [{ name, data }] = await bare.getActive();
  const copies = Array.from({ length: 8 }, () => ({ name, data }));
  await bare.addBulk(copies);
  await until(async () => (await bare.getJobCountByTypes('wait', 'active')) === 1);
  open('once');
  expect((await result).origin).toBe('once');
  await bare.addBulk(copies);
  await until(async () => (await bare.getJobCountByTypes('wait', 'active')) === 0);
  expect(await bare.getFailedCount()).toBe(0);
  expect(run).toHaveBeenCalledTimes(1);
});

test('a job whose claim Redis refuses is removed, and its tool does not run', async () => {
  const place = newQueue();
  const { source, run } = gate();
  await place.serve([source]);
  const bare = bareQueue(place);
  await place.redis.set(`bull:${place.queue}:toolwright:tickets:me`, 'not a hash');
  await bare.add('gate', { v: 1, id: 'me-1', caller: 'me', call: { name: 'gate', arguments: {} } });

  await until(async () => (await bare.getJobCountByTypes('wait', 'active')) === 0);
  expect(await bare.getJobs()).toEqual([]);
  expect(place.logger.warn).toHaveBeenCalledWith(expect.stringMatching(/WRONGTYPE/));
  expect(run).not.toHaveBeenCalled();
});

test("another program's job is failed with the reason, and kept", async () => {
  const place = newQueue();
  await place.serve([gate().source]);
  const bare = bareQueue(place);
  await bare.add('email', { to: 'someone' });

  await until(() => bare.getFailedCount());
  const [job] = await bare.getFailed();
  expect(job).toMatchObject({
    data: { to: 'someone' },
    failedReason: expect.stringMatching(/not a tool call/),
  });
});

test('a job or a catalog of another format is refused', async () => {
  const place = newQueue();
  const { source, run } = gate();
  await place.serve([source], { leaseMs: 600_000 });
  const { call } = await place.connect();
  const bare = bareQueue(place);
  await bare.pause();
  const result = call('gate');
  await until(async () => (await bare.getJobs()).length);
  const [job] = await bare.getJobs();
  await job.updateData({ ...job.data, v: 2 });
  await bare.resume();

  expect((await result).error).toMatchObject({ code: 'unavailable' });
  expect(run).not.toHaveBeenCalled();
  const [catalog] = await place.redis.keys(`bull:${place.queue}:toolwright:catalog:*`);
  await place.redis.set(catalog, '{"v":2}');
  await expect(place.connect()).rejects.toThrow(/format 2, and this process uses 1/);
});
