import { once } from 'node:events';
import { CliError } from '../errors';
import { collectProblems } from '../inspector/problems';
import { serveInspector } from '../inspector/server';
import { loadTools, type ModuleOptions } from '../module/load-tools';
import { stopSignal } from '../process/child';
import { print, say } from '../process/output';
import { openStore, type StoreOptions } from '../trace/store';

interface Options extends ModuleOptions, StoreOptions {
  memory?: string;
  port?: number;
}

export async function inspect(path: string | undefined, options: Options) {
  if (path === undefined && options.memory === undefined) {
    throw new CliError('There is nothing to inspect. Name a module, or pass --memory, or both.');
  }
  const module = path === undefined ? undefined : { path, ...(await loadTools(path, options)) };
  const store = options.memory === undefined ? undefined : openStore(options.memory, options);
  try {
    // A wrong password is better told here than in the page.
    await store?.list();
    const stopped = once(stopSignal(), 'abort');
    const problems = collectProblems();
    const server = await serveInspector({ module, store, problems }, options.port ?? 0);
    say('The inspector is at this address, which is its only key. Press Ctrl+C to stop.');
    print(server.url);
    await stopped;
    await server.close();
  } finally {
    await store?.close();
  }
}
