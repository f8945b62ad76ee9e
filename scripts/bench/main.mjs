// Measures the built package. See docs/benchmarks.md for the method.
//   --only call,step   just these parts      --no-peers   only the floor beside Toolwright
//   --write            put the results in docs/benchmarks.md, and redraw the chart
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { drawChart } from './chart.mjs';
import { boundedSteps } from './context.mjs';
import { installedSize } from './installed-size.mjs';
import { figure, markdownTable } from './measure.mjs';
import { growth, kindsOfCall, runGrowth, thinksOverTraces } from './own-costs.mjs';
import { compare } from './side-by-side/compare.mjs';
import { stepsOnStores } from './stores.mjs';

const PAGE = 'docs/benchmarks.md';
const PARTS = {
  calls: kindsOfCall,
  traces: thinksOverTraces,
  stores: stepsOnStores,
  growth,
  runs: runGrowth,
  context: boundedSteps,
  size: installedSize,
};

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string' },
    'no-peers': { type: 'boolean' },
    write: { type: 'boolean' },
  },
});
const only = flags.only?.split(',');
const withPeers = !flags['no-peers'];

function sideBySideTable(results) {
  const cell = (value) =>
    value === undefined ? '' : value === null ? 'over the limit' : figure(value);
  const contenders = new Set(results.flatMap(({ values }) => Object.keys(values)));
  const table = markdownTable(
    ['', ...results.map(({ title, unit }) => `${title}, ${unit}`)],
    Array.from(contenders, (name) => [name, ...results.map(({ values }) => cell(values[name]))]),
  );
  return `${table}\n\nNode ${process.versions.node}, on ${availableParallelism()} cores of an ${cpus()[0].model}.`;
}

function show(part, table) {
  console.log(`${table}\n`);
  if (!flags.write) return;
  const marked = new RegExp(`(<!-- ${part} -->).*?(<!-- end -->)`, 's');
  writeFileSync(PAGE, readFileSync(PAGE, 'utf8').replace(marked, `$1\n\n${table}\n\n$2`));
}

const isComparing = only?.some((part) => !(part in PARTS)) ?? true;
if (isComparing) {
  if (flags.write && (only || !withPeers)) throw new Error('--write needs the whole comparison.');
  const install = ['ci', '--prefix', 'scripts/bench/peers', '--ignore-scripts', '--loglevel=error'];
  if (withPeers) execFileSync('npm', install, { stdio: ['ignore', 'ignore', 'inherit'] });
  const results = await compare({ only, withPeers });
  show('side-by-side', sideBySideTable(results));
  for (const { title, missed } of results.filter(({ missed }) => missed)) {
    console.error(`${title}: over its bound of ${missed}.`);
    process.exitCode = 1;
  }
  if (flags.write) writeFileSync('docs/images/benchmark.svg', drawChart(results));
}
for (const [part, measure] of Object.entries(PARTS)) {
  if (only?.includes(part) ?? true) show(part, await measure());
}
if (flags.write) execFileSync('npx', ['prettier', '--write', PAGE]);
