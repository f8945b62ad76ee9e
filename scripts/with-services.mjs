// Each file of ./services gives `start()`, which uses the server that its environment variable
// names, or else starts a throwaway one on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';

/** Runs a command beside real PostgreSQL and Redis, and gives its exit code. */
export async function runWithServices(command, args, options = {}) {
  const services = [];
  try {
    for (const file of readdirSync(new URL('services', import.meta.url))) {
      const { start } = await import(`./services/${file}`);
      services.push(await start());
    }
    const env = Object.assign({ ...process.env }, ...services.map((service) => service.env));
    const child = spawn(command, args, { ...options, env, stdio: 'inherit' });
    // The command gets the interrupt too, and the servers are stopped once it has gone.
    process.on('SIGINT', () => {});
    const [code] = await once(child, 'exit');
    return code ?? 1;
  } finally {
    await Promise.all(services.map((service) => service.stop()));
  }
}
