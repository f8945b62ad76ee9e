import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Runs an example as a user would, with none of this machine's model settings. */
export async function runExample(path, ...args) {
  const env = { PATH: process.env.PATH };
  return (await promisify(execFile)(process.execPath, ['--import', 'tsx', path, ...args], { env }))
    .stdout;
}

/** A folder of these files, removed when the test file ends. Call it at the top level. */
export function temporaryFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'toolwright-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}
