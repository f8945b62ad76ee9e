// Checks that imports run downward, between packages and between the folders of core and agent,
// and that no files import each other in a circle. Imports of types count.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import ts from 'typescript';

const FLOORS = [
  ['core'],
  ['agent', 'mcp', 'openapi', 'langchain', 'ai-sdk', 'nest', 'bullmq'],
  ['kit', 'ui'],
  ['testing', 'providers', 'stores'],
  ['cli'],
];

/** A folder may import only those on an earlier line. The files at the top may import any. */
const LAYERS = {
  core: [
    ['support'],
    ['types'],
    ['schema'],
    ['arguments'],
    ['call'],
    ['prompt', 'search', 'wire'],
    ['declare'],
    ['guards'],
    ['registry'],
  ],
  agent: [['trace'], ['run'], ['request'], ['toolset'], ['loop'], ['compose'], ['brain']],
};

const root = process.argv[2] ?? 'packages';
const floorOf = (name) => FLOORS.findIndex((floor) => floor.includes(name));
const packageOf = (file) => relative(root, file).split(sep)[0];
const specifiersIn = (code) =>
  ts.preProcessFile(code, true, true).importedFiles.map((i) => i.fileName);

const folderOf = (file) => relative(root, dirname(file)).split(sep)[2];

function layerOf(file) {
  const layers = LAYERS[packageOf(file)];
  const folder = folderOf(file);
  return folder ? layers.findIndex((layer) => layer.includes(folder)) : layers.length;
}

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
  if (from in LAYERS && layerOf(file) < 0) problems.push(`${file}: its folder is on no layer`);
  loads.set(file, []);
  for (const specifier of specifiersIn(code)) {
    if (/^@?toolwright(\/|$)/.test(specifier))
      problems.push(`${file}: imports ${specifier} by name`);
    const target = specifier.startsWith('.') && resolveImport(file, specifier);
    const to = target && packageOf(target);
    if (!target) continue;
    loads.get(file).push(target);
    if (to === from) {
      const crosses = from in LAYERS && folderOf(target) !== folderOf(file);
      if (crosses && layerOf(target) >= layerOf(file))
        problems.push(`${file}: ${folderOf(target) ?? 'the entry'} is not below ${folderOf(file)}`);
      continue;
    }
    if (floorOf(to) >= floorOf(from)) problems.push(`${file}: ${to} is not below ${from}`);
    else if (!target.endsWith(`${sep}index.ts`))
      problems.push(`${file}: goes round the index of ${to}`);
  }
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
