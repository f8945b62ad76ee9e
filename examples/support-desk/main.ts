// A support desk on the web: npm run example:desk -- [--port 3000] [--data folder]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { serve } from '@hono/node-server';
import { buildSync } from 'esbuild';
import { openDesk } from './desk';
import { createApp } from './server';

const { values } = parseArgs({
  options: {
    port: { type: 'string', default: '3000' },
    data: { type: 'string', default: '.toolwright/support-desk' },
  },
});

const desk = openDesk(values.data);
const app = createApp(desk);

// Your own bundler and web server would do this part.
const { outputFiles } = buildSync({
  entryPoints: ['index.html', 'main.tsx', 'style.css'].map((file) => join(__dirname, 'page', file)),
  loader: { '.html': 'copy' },
  bundle: true,
  write: false,
  outdir: 'page',
});
const built = (suffix: string) => outputFiles.find(({ path }) => path.endsWith(suffix))?.text ?? '';
app.get('/', (c) => c.html(built('.html')));
app.get('/main.js', (c) => c.body(built('.js'), 200, { 'content-type': 'text/javascript' }));
app.get('/style.css', (c) => c.body(built('.css'), 200, { 'content-type': 'text/css' }));

// Only this machine can reach it, since anyone may sign in as anyone.
serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(values.port) }, ({ port }) => {
  console.log(
    desk.modelLabel
      ? `Model: ${desk.modelLabel}`
      : 'No model is configured, so a scripted model drives the desk. The tools do real work.',
  );
  console.log(`The support desk is at http://127.0.0.1:${port}`);
}).on('error', ({ message }: Error) => {
  console.error(`${message}\nChoose another port: npm run example:desk -- --port 3001`);
  process.exitCode = 1;
});
