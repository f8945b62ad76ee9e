import { execFileSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { figure, markdownTable } from './measure.mjs';

function megabytes(folder) {
  const files = readdirSync(folder, { recursive: true }).map((file) =>
    lstatSync(join(folder, file)),
  );
  // A file with several links, as esbuild's binary has, takes its room once.
  const sizes = new Map(files.filter((file) => file.isFile()).map(({ ino, size }) => [ino, size]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0) / 1e6;
}

export function installedSize() {
  const project = mkdtempSync(join(tmpdir(), 'toolwright-size-'));
  const npm = (...args) => execFileSync('npm', [...args, '--loglevel=error'], { stdio: 'pipe' });
  try {
    npm('pack', '--pack-destination', project);
    const [tarball] = readdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    npm('install', '--prefix', project, join(project, tarball));
    const size = (...folders) =>
      figure(folders.reduce((sum, one) => sum + megabytes(join(project, 'node_modules', one)), 0));
    return markdownTable(
      ['Installed, without optional peers', 'MB'],
      [
        ['In all', size('.')],
        ['Toolwright itself, with its manual', size('toolwright')],
        ['tsx and esbuild, which only the command line loads', size('tsx', 'esbuild')],
        ['The two TypeBoxes, for their types', size('typebox', '@sinclair')],
      ],
    );
  } finally {
    rmSync(project, { recursive: true });
  }
}
