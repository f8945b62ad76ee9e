import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join, resolve } from 'node:path';
import { CliError } from '../errors';

/** The module has another copy of toolwright, whose own command has to do the work. */
export class HandOver {
  constructor(readonly bin: string) {}
}

export function requireFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) return realpathSync(path);
  throw new CliError(stats ? `${path} is a directory. Name a file.` : `${path} does not exist.`);
}

/** Lets Node load TypeScript, as the tsconfig nearest to the module says to. */
export async function installLoader(modulePath: string, givenTsconfig: string | undefined) {
  const file = requireFile(modulePath);
  const tsconfig = givenTsconfig ? requireFile(givenTsconfig) : nearestTsconfig(dirname(file));
  // The hook for CommonJS can be told in no other way.
  if (tsconfig) process.env.TSX_TSCONFIG_PATH = tsconfig;
  (require('tsx/cjs/api') as typeof import('tsx/cjs/api')).register();

  const bin = binOfOtherCopy(file);
  if (bin) throw new HandOver(bin);
  // Loaded with `require`, this entry fails to find its own hooks.
  (await import('tsx/esm/api')).register({ tsconfig });
}

function nearestTsconfig(folder: string): string | undefined {
  const path = join(folder, 'tsconfig.json');
  if (existsSync(path)) return path;
  return dirname(folder) === folder ? undefined : nearestTsconfig(dirname(folder));
}

/** Two copies would not know each other's registries, and only the project's finds its peers. */
function binOfOtherCopy(file: string): string | undefined {
  let entry: string;
  try {
    entry = createRequire(file).resolve('toolwright');
  } catch {
    // Its tools may come from a package that has toolwright as its own dependency.
    return undefined;
  }
  const bin = resolve(entry, `../../../cli/src/bin${extname(entry)}`);
  const isOurs = dirname(bin) === dirname(__dirname);
  return !isOurs && existsSync(bin) ? bin : undefined;
}
