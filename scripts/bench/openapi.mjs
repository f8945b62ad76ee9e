// Times each corpus document from its text to exported tools, in a new process for every run.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUNS = 5;
const BUDGET_MS = 2000;
const dist = resolve(process.env.TOOLWRIGHT_DIST ?? 'dist');
const folder = resolve(process.env.TOOLWRIGHT_CORPUS ?? '../shared/corpus', 'openapi');

async function measure(file) {
  const text = readFileSync(join(folder, file), 'utf8');
  const require = createRequire(import.meta.url);
  const start = performance.now();
  const { ToolRegistry } = require(join(dist, 'core/src/public.js'));
  const { fromOpenApi } = require(join(dist, 'openapi/src/index.js'));
  const fetch = () => Promise.reject(new Error('The benchmark sends nothing.'));
  const registry = new ToolRegistry().register(await fromOpenApi(text, { fetch }));
  const tools = registry.getSchemas().length;
  const exportedMs = performance.now() - start;

  // A validator is compiled by its tool's first call.
  for (const { name } of registry.list()) {
    const { error } = await registry.call({ name, arguments: { no_such_field: 1 } });
    if (error?.code !== 'invalid_arguments') throw new Error(`${name}: ${error?.message}`);
  }
  const { user, system } = process.cpuUsage();
  return {
    tools,
    exportedMs,
    compiledMs: performance.now() - start,
    cpuMs: (user + system) / 1000,
  };
}

function measureApart(file) {
  return JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), file]));
}

function median(runs, key) {
  return Math.round(runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1]);
}

if (process.argv[2]) console.log(JSON.stringify(await measure(process.argv[2])));
else {
  const rows = {};
  for (const { file, operations } of JSON.parse(readFileSync(join(folder, 'index.json')))) {
    const runs = Array.from({ length: RUNS }, () => measureApart(file));
    const [{ tools }] = runs;
    const compiledMs = median(runs, 'compiledMs');
    const holds = tools === operations && compiledMs < BUDGET_MS;
    rows[file] = {
      tools,
      exportedMs: median(runs, 'exportedMs'),
      compiledMs,
      cpuMs: median(runs, 'cpuMs'),
      holds,
    };
    if (!holds) process.exitCode = 1;
  }
  console.table(rows);
}
