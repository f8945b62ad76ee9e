// Runs the built package hard, under a memory cap, and then the fuzzers at length.
//   --skip-fuzzers   only the first half
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const MEMORY_CAP_MB = 256;
const LOADS = ['calls', 'registrations', 'conversations'];
const LOAD_LIMIT_MS = 5 * 60_000;
const FUZZ_LIMIT_MS = 15 * 60_000;

function run(command, args, timeout, env) {
  const { status, error } = spawnSync(command, args, {
    stdio: 'inherit',
    timeout,
    env: { ...process.env, ...env },
  });
  assert.equal(status, 0, `${args.at(-1)} failed${error ? `: ${error.message}` : ''}`);
}

const watch = fileURLToPath(new URL('watch.mjs', import.meta.url));
const flags = ['--expose-gc', `--max-old-space-size=${MEMORY_CAP_MB}`];
for (const load of LOADS) run(process.execPath, [...flags, watch, load], LOAD_LIMIT_MS);

if (!process.argv.includes('--skip-fuzzers')) {
  const env = {
    FUZZ_RUNS: process.env.FUZZ_RUNS ?? '2000',
    FUZZ_SEED: process.env.FUZZ_SEED ?? '2026',
  };
  const jest = [
    'run',
    '-s',
    'jest',
    '--',
    '--selectProjects',
    'stress',
    `--testTimeout=${FUZZ_LIMIT_MS}`,
  ];
  console.log(`Fuzzers: ${env.FUZZ_RUNS} runs of each property, from seed ${env.FUZZ_SEED}.`);
  run('npm', [...jest, '--testPathPatterns=\\.fuzz\\.test\\.'], FUZZ_LIMIT_MS, env);
}
