// Compares the built package's public types with api/toolwright.api.md, or updates it with --write.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const SCRATCH = resolve('.toolwright/api');
const isWriting = process.argv.includes('--write');
const { exports: entries } = JSON.parse(readFileSync('package.json', 'utf8'));

// API Extractor reads one entry. This one holds each of ours as a namespace, so that the types
// that they share are reported once.
const lines = Object.entries(entries)
  .filter(([, { types }]) => types)
  .map(([entry, { types }]) => {
    const name = `toolwright${entry.slice(1).replace(/\W/g, '_')}`;
    return `import * as ${name} from '../../${types.replace('.d.ts', '')}';\nexport { ${name} };`;
  });
mkdirSync(SCRATCH, { recursive: true });
writeFileSync(`${SCRATCH}/index.d.ts`, lines.join('\n'));

const config = ExtractorConfig.prepare({
  packageJsonFullPath: resolve('package.json'),
  configObjectFullPath: undefined,
  configObject: {
    projectFolder: resolve('.'),
    mainEntryPointFilePath: `${SCRATCH}/index.d.ts`,
    newlineKind: 'lf',
    compiler: {
      overrideTsconfig: {
        compilerOptions: { module: 'nodenext', strict: true, skipLibCheck: true, types: ['node'] },
        files: [`${SCRATCH}/index.d.ts`],
      },
    },
    apiReport: {
      enabled: true,
      reportFolder: 'api',
      reportTempFolder: SCRATCH,
      includeForgottenExports: true,
    },
    messages: {
      compilerMessageReporting: { default: { logLevel: 'error' } },
      extractorMessageReporting: { default: { logLevel: 'none' } },
      tsdocMessageReporting: { default: { logLevel: 'none' } },
    },
  },
});

const { succeeded } = Extractor.invoke(config, {
  localBuild: isWriting,
  printApiReportDiff: !isWriting,
});
const report = readFileSync(`${SCRATCH}/toolwright.api.md`, 'utf8');
const hasAny = /\bany\b/.test(report.replace(/"[^"\n]*"/g, ''));
if (hasAny) console.error('A public type uses `any`.');
if (!succeeded)
  console.error('If the change breaks no user, accept it with `npm run api -- --write`.');
process.exitCode = succeeded && !hasAny ? 0 : 1;
