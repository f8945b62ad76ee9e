// Plays seeded random histories on a brain: turns, decisions, aborts, crashes and lost replies.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { require } from 'tsx/cjs/api';
import { start } from './services/postgres.mjs';

const USAGE =
  'Usage: history-test.mjs [--histories 10000] [--seed 1] [--seconds N] [--store memory|file|postgres]';

const load = (path) => require(`../packages/${path}.ts`, import.meta.url);
const { InMemoryMemory } = load('agent/src/public');
const { PostgresMemory } = load('stores/src/postgres/index');
const { playHistories } = load('stores/test/support/histories/play');
const { dropSchema, openStore } = load('stores/test/support/open');

/** Each gives `play` a function that opens the store, as a new process would. */
const STORES = {
  memory(play) {
    const memory = new InMemoryMemory();
    return play(() => memory);
  },
  file(play) {
    const directory = mkdtempSync(join(tmpdir(), 'toolwright-histories-'));
    return play(() => openStore({ directory, fsync: false }).memory).finally(() =>
      rmSync(directory, { recursive: true, force: true }),
    );
  },
  async postgres(play) {
    const server = await start();
    Object.assign(process.env, server.env);
    const schema = `history_test_${process.pid}`;
    const { pool, close } = openStore({ schema });
    return play(() => new PostgresMemory({ pool, schema })).finally(() =>
      close()
        .then(() => dropSchema(schema))
        .finally(server.stop),
    );
  },
};

const { values } = parseArgs({
  options: {
    histories: { type: 'string', default: '10000' },
    seed: { type: 'string', default: '1' },
    seconds: { type: 'string', default: 'Infinity' },
    store: { type: 'string', multiple: true, default: Object.keys(STORES) },
  },
});
const [numRuns, seed, seconds] = [values.histories, values.seed, values.seconds].map(Number);
const areStores = values.store.every((name) => Object.hasOwn(STORES, name));
if (!(numRuns >= 1) || !Number.isInteger(seed) || !(seconds > 0) || !areStores) {
  console.error(USAGE);
  process.exit(2);
}

for (const name of values.store) {
  const met = await STORES[name]((open) => playHistories(open, { numRuns, seed, seconds }));
  console.log(
    `${name}: ${met.histories} histories with seed ${seed} kept every rule. They met ${met.faults} ` +
      `faults, ran ${met.approvedRuns} approved calls, refused ${met.refusedDecisions} decisions, ` +
      `and kept ${met.keptPauses} pauses through a fault in their resume.`,
  );
}
