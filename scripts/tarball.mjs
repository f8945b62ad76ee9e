import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { outsideEnv } from './outside-env.mjs';

/** The package as users get it: the one that TOOLWRIGHT_TARBALL names, or one packed into `folder`. */
export function tarballIn(folder) {
  if (process.env.TOOLWRIGHT_TARBALL) return resolve(process.env.TOOLWRIGHT_TARBALL);
  const args = ['pack', '--loglevel=error', '--pack-destination', folder];
  execFileSync('npm', args, { env: outsideEnv, stdio: ['ignore', 'ignore', 'inherit'] });
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}
