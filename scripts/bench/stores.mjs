// The time of a step and of a whole turn in each store, as a conversation grows.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { start } from '../services/postgres.mjs';
import { built } from './built.mjs';
import { figure, markdownTable, median } from './measure.mjs';

const { userMessage } = built();
const { Brain, Chain, ChatLLM, InMemoryMemory } = built('./agent');
const { FileMemory } = built('./file');
const { PostgresMemory } = built('./postgres');

const LENGTHS = [100, 10_000];
const SAMPLES = 101;
const TEXT = 'x'.repeat(200);

/** The median time at each length. The lengths take turns, so that load hits them alike. */
async function compare(work) {
  const times = LENGTHS.map(() => []);
  for (let sample = 0; sample < SAMPLES; sample++) {
    for (const [at, length] of LENGTHS.entries()) {
      const began = performance.now();
      await work(`${length}`);
      times[at].push(performance.now() - began);
    }
  }
  return times.map((one) => figure(median(one)));
}

async function measure(memory, filler = memory) {
  for (const length of LENGTHS) {
    for (let n = 0; n < length; n++) {
      await filler.commitMessage(`${length}`, { ...userMessage(TEXT), id: `m${n}` });
    }
  }
  const step = { id: 's', role: 'assistant', content: TEXT, createdAt: 0 };
  const steps = await compare((id) => memory.saveStep(id, 'm0', step));

  const llm = new ChatLLM({ model: { generate: async () => ({ text: TEXT }) } });
  const brain = new Brain({
    memory,
    chain: new Chain({ name: 'bench', llm }),
    maxRecallChars: 4000,
  });
  const turns = await compare(async (conversationId) => {
    assert.equal((await brain.run(TEXT, { conversationId })).output, TEXT);
  });
  return [...steps, ...turns];
}

export async function stepsOnStores() {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-bench-'));
  const server = await start();
  const pool = new pg.Pool({ connectionString: server.env.DATABASE_URL });
  const schema = `bench_${process.pid}`;
  try {
    const filler = new FileMemory({ directory, fsync: false });
    const rows = [
      ['InMemoryMemory', ...(await measure(new InMemoryMemory()))],
      ['FileMemory', ...(await measure(new FileMemory({ directory }), filler))],
      ['PostgresMemory', ...(await measure(new PostgresMemory({ pool, schema })))],
    ];
    const columns = ['Step', 'Turn'].flatMap((what) =>
      LENGTHS.map((n) => `${what} at ${figure(n)}`),
    );
    return markdownTable(['ms by the clock', ...columns], rows);
  } finally {
    rmSync(directory, { recursive: true });
    await pool.query(`drop schema if exists ${schema} cascade`).finally(() => pool.end());
    await server.stop();
  }
}
