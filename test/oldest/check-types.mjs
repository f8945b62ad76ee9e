// Compiles the adapters' declarations, and an application that uses them, in the current folder:
// `check-types.mjs COMPILER FILE...`. Faults in the libraries' own declarations are left out.
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

const [compiler, ...files] = process.argv.slice(2);
const { default: ts } = await import(compiler);

/** What the declarations of each entry may import, besides Toolwright's own dependencies. */
const PEERS = {
  openai: ['openai'],
  anthropic: ['@anthropic-ai/sdk'],
  gemini: ['@google/genai'],
  'ai-sdk': ['ai'],
  langchain: ['@langchain/core'],
  mcp: [],
  bullmq: ['bullmq', 'ioredis'],
  postgres: [],
};

const { exports, dependencies } = JSON.parse(readFileSync('toolwright.json', 'utf8'));
const typesOf = (entry) => resolve(exports[entry].types);
const entries = ['.', ...Object.keys(PEERS).map((name) => `./${name}`)];

const options = {
  strict: true,
  noEmit: true,
  skipLibCheck: false,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.NodeNext,
  types: ['node'],
  paths: Object.fromEntries(entries.map((one) => [`toolwright${one.slice(1)}`, [typesOf(one)]])),
};
const applications = files.map((file) => resolve(file));
const program = ts.createProgram([...applications, ...entries.map(typesOf)], options);
const diagnostics = program
  .getSourceFiles()
  .filter(({ fileName }) => !fileName.includes('/node_modules/'))
  .flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]);
const faults = [...program.getOptionsDiagnostics(), ...diagnostics].map((one) =>
  ts.formatDiagnostic(one, ts.createCompilerHost(options)),
);

function packagesImportedBy(entry) {
  const [files, packages] = [new Set([entry]), new Set()];
  for (const file of files) {
    for (const { fileName } of ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles) {
      const base = resolve(dirname(file), fileName);
      if (!fileName.startsWith('.')) packages.add(/^(@[^/]+\/)?[^/]*/.exec(fileName)[0]);
      else files.add([`${base}.d.ts`, `${base}/index.d.ts`].find(ts.sys.fileExists));
    }
  }
  return [...packages];
}

for (const [entry, peers] of Object.entries(PEERS)) {
  for (const name of packagesImportedBy(typesOf(`./${entry}`))) {
    if (name.startsWith('node:') || name in dependencies || peers.includes(name)) continue;
    faults.push(`The declarations of toolwright/${entry} need ${name}.`);
  }
}

console.log(faults.join('\n') || `The declarations compile on TypeScript ${ts.version}.`);
process.exitCode = faults.length > 0 ? 1 : 0;
