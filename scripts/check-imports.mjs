// Checks that imports between packages run downward, through the other package's index.ts, and
// that no files import each other in a cycle at run time.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';

const FLOORS = [
  ['core'],
  ['agent', 'mcp', 'openapi', 'langchain', 'ai-sdk', 'nest', 'bullmq'],
  ['testing', 'providers', 'stores'],
  ['cli'],
];

const root = process.argv[2] ?? 'packages';
const floorOf = (name) => FLOORS.findIndex((floor) => floor.includes(name));
const packageOf = (file) => relative(root, file).split(sep)[0];
const specifiersIn = (code) =>
  ts.preProcessFile(code, true, true).importedFiles.map((i) => i.fileName);

function resolveImport(file, specifier) {
  const base = join(dirname(file), specifier.replace(/\.js$/, ''));
  return [`${base}.ts`, `${base}.tsx`, join(base, 'index.ts')].find(existsSync);
}

const sources = readdirSync(root)
  .filter((name) => existsSync(join(root, name, 'src')))
  .flatMap((name) => {
    const folder = join(root, name, 'src');
    return readdirSync(folder, { recursive: true }).map((file) => join(folder, file));
  })
  .filter((file) => /\.tsx?$/.test(file));

const problems = [];
const loads = new Map();
for (const file of sources) {
  const code = readFileSync(file, 'utf8');
  const from = packageOf(file);
  if (floorOf(from) < 0) problems.push(`${file}: the package ${from} is on no floor`);
  for (const specifier of specifiersIn(code)) {
    if (/^@?toolwright(\/|$)/.test(specifier))
      problems.push(`${file}: imports ${specifier} by name`);
    const target = specifier.startsWith('.') && resolveImport(file, specifier);
    const to = target && packageOf(target);
    if (!target || to === from) continue;
    if (floorOf(to) >= floorOf(from)) problems.push(`${file}: ${to} is not below ${from}`);
    else if (!target.endsWith(`${sep}index.ts`))
      problems.push(`${file}: goes round the index of ${to}`);
  }
  // Types are erased first: a cycle of types cannot leave anything undefined at load.
  const emitted = ts.transpile(code, { module: 'esnext', target: 'esnext' }, file);
  const targets = specifiersIn(emitted).map(
    (one) => one.startsWith('.') && resolveImport(file, one),
  );
  loads.set(file, targets.filter(Boolean));
}

const finished = new Set();
function findCycles(file, path) {
  if (path.includes(file))
    problems.push(`cycle: ${[...path.slice(path.indexOf(file)), file].join(' → ')}`);
  if (path.includes(file) || finished.has(file)) return;
  for (const next of loads.get(file) ?? []) findCycles(next, [...path, file]);
  finished.add(file);
}
for (const file of sources) findCycles(file, []);

if (problems.length > 0) console.error(problems.join('\n'));
else console.log(`Imports run downward with no cycle in ${sources.length} files.`);
process.exitCode = problems.length > 0 ? 1 : 0;
