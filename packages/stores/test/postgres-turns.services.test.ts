import { setTimeout as delay } from 'node:timers/promises';
import { defineTool, ToolRegistry, userMessage } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { PostgresMemory } from 'toolwright/postgres';
import { scriptedModel } from 'toolwright/testing';
import { describeGrowth } from './support/describe-growth';
import { call, calls, desk, recordsOf, resultsOf } from './support/desk';
import { newSchema, open } from './support/places';

const turn = { conversationId: 'c' };

/** Indexes count, and so do replaced rows that no vacuum has cleared. */
async function bytesIn(place) {
  const text = `select sum(pg_total_relation_size(oid))::integer as bytes from pg_class
    where relkind = 'r' and relnamespace = $1::regnamespace`;
  return (await open(place).pool.query(text, [`"${place.schema}"`])).rows[0].bytes;
}
describeGrowth(newSchema, bytesIn, { approvals: 100, times: 4 });

test('the text of a trace that is replaced leaves the database', async () => {
  const place = newSchema();
  const { memory, pool } = open(place);
  const message = userMessage('Hi');
  await desk(memory, [calls(call('look_up', 'A')), 'Ok'], () => 'secret'.repeat(999)).brain.run(
    message,
    turn,
  );
  const parts = async () =>
    (await pool.query(`select from "${place.schema}".toolwright_parts`)).rowCount;
  expect(await parts()).toBeGreaterThan(0);
  await memory.commitMessage('c', message);
  expect(await parts()).toBe(0);
});

describe("while a tool's query has the pool's one connection for longer than the lease", () => {
  const leaseMs = 2000;

  /** The order of what a first turn, and a second from another store, do. */
  async function race(poolFor) {
    const { schema } = newSchema();
    const { pool, memory } = open({ schema, leaseMs }, { max: 1 });
    await memory.migrate();
    // A spare connection does not get this setting.
    await pool.query(`set search_path = "${schema}"`);
    const own = new PostgresMemory({ pool: poolFor(pool), leaseMs });
    const events = [];
    let second;
    const slow = defineTool({
      name: 'slow',
      description: 'slow',
      params: { type: 'object' },
      mergeContext: true,
      async run(_, { signal }) {
        const other = desk(open({ schema, leaseMs }).memory, [
          () => (events.push('second turn'), 'Hi'),
        ]);
        second = other.brain.run('Two', turn);
        signal.addEventListener('abort', () => events.push('tool is aborted'));
        await pool.query('select pg_sleep(4)');
        events.push('query ends');
      },
    });
    const llm = new ChatLLM({ model: scriptedModel([calls({ name: 'slow' }), 'Done']) });
    const chain = new Chain({ name: 'c', llm, tools: new ToolRegistry().register(slow) });
    const first = await new Brain({ memory: own, chain }).run('One', turn);
    await second;
    await own.lock('c').then((unlock) => unlock());
    return { first, events };
  }

  test('the run keeps its turn', async () => {
    const { first, events } = await race((pool) => pool);
    expect([first.output, events]).toEqual(['Done', ['query ends', 'second turn']]);
  });

  test('on a pool that gives no spare connection, the run is stopped first', async () => {
    const { first, events } = await race((pool) => ({ query: (...args) => pool.query(...args) }));
    expect(first).toMatchObject({ state: 'failed', error: { code: 'lock_lost' } });
    expect(events[0]).toBe('tool is aborted');
  });
});

test('a run whose event loop is blocked past the lease goes on, if nobody took its turn', async () => {
  const { memory } = open({ ...newSchema(), leaseMs: 1000 });
  const block = async () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    await delay(300);
  };
  const { brain } = desk(memory, [calls(call('look_up', 'A')), 'Done'], block);
  expect((await brain.run('Go', turn)).output).toBe('Done');
});

test.each([
  ['taking the lock', /as held values/],
  ['a reading', /select 'pause' as kind/],
  ['a step', /step as \(/],
  ['a trace', /dropped as \(/],
])('abort ends a run that waits for %s, which does no harm when it lands', async (_, statement) => {
  const place = newSchema();
  const { pool } = open(place);
  const controller = new AbortController();
  let land;
  const query = (text, values) => {
    if (land || !statement.test(text)) return pool.query(text, values);
    controller.abort();
    return new Promise((resolve) => (land = () => pool.query(text, values).then(resolve)));
  };
  const memory = new PostgresMemory({ pool: { query }, ...place });
  const { brain } = desk(memory, [calls(call('look_up', 'A')), 'Done']);
  const { state } = await brain.run('One', { ...turn, signal: controller.signal });
  expect(state).toBe('aborted');

  await desk(memory, [calls(call('look_up', 'B')), 'Next']).brain.run('Two', turn);
  const before = await memory.recall('c');
  await land();
  expect((await desk(memory, ['Last']).brain.run('Three', turn)).output).toBe('Last');
  expect((await memory.recall('c')).slice(0, -2)).toEqual(before);
  expect(resultsOf(await recordsOf(memory, 'c')).look_up_B).toBe('look_up B done');
});
