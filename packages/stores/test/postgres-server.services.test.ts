import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { Client } from 'pg';
import { userMessage } from 'toolwright';
import { PostgresMemory } from 'toolwright/postgres';
import { describeHistories } from './support/describe-histories';
import { describeModel } from './support/describe-model';
import { describeVersion1 } from './support/describe-version-1';
import { call, calls, desk, recordsOf, resultsOf } from './support/desk';
import { afterTest, newSchema, open } from './support/places';

const turn = { conversationId: 'c' };
const range = (length) => Array.from({ length }, (_, n) => n);

async function restoreVersion1() {
  const place = newSchema();
  const dump = readFileSync(join(__dirname, 'fixtures/v1.sql'), 'utf8');
  await open(place).pool.query(dump.replaceAll('fixture_v1', `"${place.schema}"`));
  return place;
}

describe('format version 1', () => describeVersion1(restoreVersion1));
describeModel(newSchema);
describeHistories('PostgresMemory', 40, () => {
  const place = newSchema();
  const { pool } = open(place);
  return () => new PostgresMemory({ pool, ...place });
});

test('twelve stores that start at once create the tables once', async () => {
  const place = newSchema();
  const stores = range(12).map(() => open(place, { max: 1 }));
  await Promise.all(stores.map(({ pool }) => pool.query('select 1')));
  await Promise.all(stores.map(({ memory }) => memory.commitMessage('c', userMessage('Hi'))));

  expect(await stores[0].memory.recall('c')).toHaveLength(12);
  const { rows } = await stores[0].pool.query(`select * from "${place.schema}".toolwright_format`);
  expect(rows).toEqual([{ version: 2 }]);
});

test('with no schema given, the tables go where the search path says', async () => {
  const { schema } = newSchema();
  const { memory, pool } = open({}, { options: `-c search_path="${schema}"` });
  await pool.query(`create schema "${schema}"`);
  await memory.commitMessage('c', userMessage('Hi'));
  expect(await open({ schema }).memory.recall('c')).toHaveLength(1);
});

test('reading works on a read-only connection, with tables or without', async () => {
  const readOnly = { options: '-c default_transaction_read_only=on' };
  const empty = open(newSchema(), readOnly).memory;
  const found = [empty.listConversations(), empty.recall('c'), empty.loadPause('c')];
  expect(await Promise.all(found)).toEqual([[], [], undefined]);

  const { memory } = open(await restoreVersion1(), readOnly);
  expect(await memory.listConversations()).toHaveLength(4);
  expect(await recordsOf(memory, 'crashed')).toHaveLength(4);
  expect((await memory.loadPause('paused/語')).pending).toHaveLength(1);
});

test('a newer format is refused, even by a store that was already running', async () => {
  const place = newSchema();
  const { memory, pool } = open(place);
  await memory.commitMessage('c', userMessage('Hi'));
  await pool.query(`update "${place.schema}".toolwright_format set version = 3`);

  const refusal = {
    code: 'newer_format',
    message: expect.stringMatching(/version 3.*up to 2.*Upgrade/),
  };
  for (const store of [memory, open(place).memory]) {
    await expect(store.recall('c')).rejects.toMatchObject(refusal);
    await expect(store.commitMessage('c', userMessage('More'))).rejects.toMatchObject(refusal);
    await expect(store.deleteConversation('c')).rejects.toMatchObject(refusal);
  }
  expect((await pool.query(`select from "${place.schema}".toolwright_messages`)).rowCount).toBe(1);
});

test('a damaged row is an error that names its conversation', async () => {
  const place = await restoreVersion1();
  const { memory, pool } = open(place);
  await pool.query(`update "${place.schema}".toolwright_messages set body = '{}'`);
  const refusal = { code: 'damaged', message: expect.stringContaining('"Finished"') };
  await expect(memory.recall('Finished')).rejects.toMatchObject(refusal);
});

test('fifty conversations whose tools use the pool all run at once on one connection', async () => {
  const { memory, pool } = open(newSchema(), { max: 1 });
  let arrived = 0;
  let letThrough;
  const allAreIn = new Promise((resolve) => (letThrough = resolve));
  const tool = async () => {
    await pool.query('select 1');
    if (++arrived === 50) letThrough();
    await allAreIn;
  };
  const runs = range(50).map((n) =>
    desk(memory, [calls(call('look_up', 'A')), 'Done'], tool).brain.run('Go', {
      conversationId: `c${n}`,
    }),
  );
  expect((await Promise.all(runs)).map(({ output }) => output)).toEqual(
    range(50).map(() => 'Done'),
  );
});

test.each([
  ['serializable transactions', { options: '-c default_transaction_isolation=serializable' }],
  [
    'type parsers of its own',
    { types: { getTypeParser: (oid) => (oid === 25 ? String : () => 0) } },
  ],
])('a pool with %s serves many stores at once', async (_, poolOptions) => {
  const place = newSchema();
  const stores = range(4).map(() => open(place, poolOptions).memory);
  const runs = range(8).map((n) =>
    desk(stores[n % 4], [calls(call('look_up', `${n}`)), 'Done']).brain.run('Go', turn),
  );
  const commits = range(40).map((n) => stores[n % 4].commitMessage('other', userMessage('Hi')));
  await Promise.all([...runs, ...commits]);
  expect(Object.keys(resultsOf(await recordsOf(stores[0], 'c')))).toHaveLength(8);
  expect(await stores[0].recall('other')).toHaveLength(40);
});

test('a turn touches as many rows at 10,000 messages as at 100', async () => {
  const rowsAt = async (count) => {
    const place = newSchema();
    const { memory, pool } = open(place, { max: 1 });
    const first = userMessage('Hi');
    await memory.commitMessage('c', first);
    const messages = `"${place.schema}".toolwright_messages`;
    await pool.query(`insert into ${messages} (conversation, key, role, chars, body)
      select conversation, n, role, chars, body from ${messages}, generate_series(1, ${count}) n`);
    const touched = async () => {
      const text = `select sum(seq_tup_read + coalesce(idx_tup_fetch, 0))::integer as n
        from pg_stat_xact_user_tables where schemaname = $1`;
      return (await pool.query(text, [place.schema])).rows[0].n;
    };

    await pool.query('begin');
    const before = await touched();
    const unlock = await memory.lock('c');
    await memory.commitMessage('c', userMessage('More'));
    await memory.saveStep('c', first.id, userMessage('Step'));
    await memory.updateMessageTrace('c', first.id, first.intermediateTrace);
    await memory.savePause('c', { id: 'p' });
    await memory.claimPause('c', 'p');
    await memory.recall('c', { maxChars: 20 });
    await unlock();
    return (await touched().finally(() => pool.query('commit'))) - before;
  };
  const small = await rowsAt(100);
  expect(small).toBeGreaterThan(0);
  expect(await rowsAt(10_000)).toBeLessThanOrEqual(small);
});

/** A way to the server that the test can cut and mend. */
async function relay() {
  const { host, port, user, password, database } = new Client(process.env.DATABASE_URL);
  const target = host.startsWith('/') ? { path: `${host}/.s.PGSQL.${port}` } : { host, port };
  const server = createServer((near) => {
    const far = connect(target).on('error', () => near.destroy());
    near.on('error', () => {}).on('close', () => far.destroy());
    near.pipe(far).pipe(near);
  });
  const listen = (at) => once(server.listen(at, '127.0.0.1'), 'listening');
  await listen(0);
  const address = { host: '127.0.0.1', port: server.address().port };
  afterTest(() => void server.close());
  return {
    // Each query connects anew, so that none slips through on a connection made earlier.
    poolOptions: { connectionString: undefined, ...address, user, password, database, maxUses: 1 },
    cut: () => void server.close(),
    mend: () => listen(address.port),
  };
}

test('while the database is down the caller gets the cause and no tool runs; then it recovers', async () => {
  const { poolOptions, cut, mend } = await relay();
  const { memory } = open({ ...newSchema(), leaseMs: 600_000 }, poolOptions);
  const cutThenCall = () => (cut(), calls(call('look_up', 'B')));
  const { brain, ran } = desk(memory, [calls(call('look_up', 'A')), cutThenCall, 'Back']);
  const refused = { code: 'ECONNREFUSED' };
  const logged = jest.spyOn(console, 'error').mockImplementation(() => {});
  afterTest(() => logged.mockRestore());

  cut();
  await expect(brain.run('Too early', turn)).rejects.toMatchObject(refused);
  await mend();
  expect(await brain.run('Go', turn)).toMatchObject({ state: 'failed', error: refused });
  expect(ran).toEqual(['look_up A']);

  await mend();
  const signal = AbortSignal.timeout(20_000);
  expect((await brain.run('Again', { ...turn, signal })).output).toBe('Back');
  expect(resultsOf(await recordsOf(memory, 'c'))).toEqual({ look_up_A: 'look_up A done' });
});
