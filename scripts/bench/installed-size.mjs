import { execFileSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { tarballIn } from '../tarball.mjs';
import { figure, markdownTable } from './measure.mjs';

function megabytes(folder) {
  const files = readdirSync(folder, { recursive: true }).map((file) =>
    lstatSync(join(folder, file)),
  );
  // A file with several links, as esbuild's binary has, takes its room once.
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0) / 1e6;
}

const ONE_TOOL = `
import { defineTool, ToolRegistry } from 'toolwright';
const params = { type: 'object', properties: { name: { type: 'string' } } };
const tool = defineTool({ name: 'greet', description: 'Greets.', params, run: ({ name }) => name });
new ToolRegistry().register(tool).call({ name: 'greet', arguments: '{}' }).then(console.log);`;

function bundleMegabytes(project) {
  const stdin = { contents: ONE_TOOL, resolveDir: project };
  const options = { bundle: true, minify: true, platform: 'node', write: false };
  return buildSync({ stdin, ...options }).outputFiles[0].contents.length / 1e6;
}

export function installedSize() {
  const project = mkdtempSync(join(tmpdir(), 'toolwright-size-'));
  const npm = (...args) => execFileSync('npm', [...args, '--loglevel=error'], { stdio: 'pipe' });
  try {
    const tarball = tarballIn(project);
    writeFileSync(join(project, 'package.json'), '{}');
    npm('install', '--prefix', project, tarball);
    const size = (...folders) =>
      figure(folders.reduce((sum, one) => sum + megabytes(join(project, 'node_modules', one)), 0));
    return markdownTable(
      ['Without optional peers', 'MB'],
      [
        [
          'A bundle of one tool and a registry, minified by esbuild',
          figure(bundleMegabytes(project)),
        ],
        ['Installed, in all', size('.')],
        ['Toolwright itself, with its manual', size('toolwright')],
        ['tsx and esbuild, which only the command line loads', size('tsx', 'esbuild')],
        ['The two TypeBoxes, for their types', size('typebox', '@sinclair')],
      ],
    );
  } finally {
    rmSync(project, { recursive: true });
  }
}
