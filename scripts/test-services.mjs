// Runs the tests that need real servers. Each file of ./services gives `start()`, which uses the
// server that its environment variable names, or else starts a throwaway one on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';

const services = [];
try {
  for (const file of readdirSync(new URL('services', import.meta.url))) {
    const { start } = await import(`./services/${file}`);
    services.push(await start());
  }
  const args = ['run', 'jest', '--', ...process.argv.slice(2), '--selectProjects', 'services'];
  const env = Object.assign({ ...process.env }, ...services.map((service) => service.env));
  const jest = spawn('npm', [...args, '--runInBand'], { env, stdio: 'inherit' });
  // Jest gets the interrupt too, and the servers are stopped once it has gone.
  process.on('SIGINT', () => {});
  const [code] = await once(jest, 'exit');
  process.exitCode = code ?? 1;
} finally {
  await Promise.all(services.map((service) => service.stop()));
}
