// Kills a process at seeded points, and checks the store after each kill.
//   node scripts/crash-test.mjs [--kills 500] [--seed 1] [--store file|postgres]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { require } from 'tsx/cjs/api';
import { start } from './services/postgres.mjs';

const load = (name) => require(`../packages/stores/test/support/${name}.ts`, import.meta.url);
const { crashRepeatedly } = load('crashes');
const { dropSchema } = load('open');
const { bundleChild } = load('processes');

const { values } = parseArgs({
  options: {
    kills: { type: 'string', default: '500' },
    seed: { type: 'string', default: '1' },
    store: { type: 'string', multiple: true, default: ['file', 'postgres'] },
  },
});
const [kills, seed] = [Number(values.kills), Number(values.seed)];

const STORES = {
  file: (crash) => crash({ directory: join(scratch, 'store') }),
  async postgres(crash) {
    const server = await start();
    Object.assign(process.env, server.env);
    const schema = `crash_test_${process.pid}`;
    return crash({ schema }).finally(() => dropSchema(schema).finally(server.stop));
  },
};

const areStores = values.store.every((name) => Object.hasOwn(STORES, name));
if (!(kills >= 1) || !Number.isInteger(seed) || !areStores) {
  console.error('Usage: crash-test.mjs [--kills 500] [--seed 1] [--store file|postgres]');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'toolwright-crashes-'));
const bundle = bundleChild();
try {
  const journal = join(scratch, 'journal');
  for (const name of values.store) {
    const met = await STORES[name]((place) =>
      crashRepeatedly({ bundle, place, journal, kills, seed }),
    );
    console.log(
      `${name}: ${met.kills} kills with seed ${seed}. All ${met.finishedResults} finished results ` +
        `were there, and ${met.openCalls} open calls read as unknown.`,
    );
  }
} finally {
  bundle.remove();
  rmSync(scratch, { recursive: true, force: true });
}
