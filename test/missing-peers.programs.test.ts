import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';

const ROOT = join(__dirname, '..');

const APPLICATION = `
  import { ToolRegistry } from './packages/core/src/public';
  import { toAiSdk } from './packages/ai-sdk/src';
  import { remoteTools, serveTools } from './packages/bullmq/src';
  import { fromLangChain, toLangChain } from './packages/langchain/src';
  import { serveMcpHttp, serveMcpStdio } from './packages/mcp/src';

  const uses = { toAiSdk, toLangChain, serveMcpHttp, serveMcpStdio,
    fromLangChain: () => fromLangChain([]),
    serveTools: (registry) => serveTools(registry, { connection: 'redis://127.0.0.1' }),
    remoteTools: () => remoteTools({ connection: 'redis://127.0.0.1' }),
  };
  const outcomes = Object.entries(uses).map(async ([name, use]) =>
    [name, await (async () => use(new ToolRegistry()))().then(() => 'works', (e) => e.message)]);
  Promise.all(outcomes).then((all) => console.log(JSON.stringify(Object.fromEntries(all))));
`;

/** A project that has our sources and our dependencies, and no optional peer. */
function projectWithoutPeers() {
  const project = mkdtempSync(join(tmpdir(), 'toolwright-'));
  for (const name of ['core', 'ai-sdk', 'bullmq', 'langchain', 'mcp']) {
    const path = join('packages', name, 'src');
    cpSync(join(ROOT, path), join(project, path), { recursive: true });
  }
  for (const name of Object.keys(require('../package.json').dependencies)) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link, 'junction');
  }
  return project;
}

it('bundles the adapters without their libraries, and names what to install on first use', () => {
  const project = projectWithoutPeers();
  try {
    const outfile = join(project, 'bundle.cjs');
    const stdin = { contents: APPLICATION, resolveDir: project };
    buildSync({ stdin, outfile, bundle: true, platform: 'node', logLevel: 'silent' });
    const env = { ...process.env, NODE_PATH: '' };
    const output = execFileSync(process.execPath, [outfile], { encoding: 'utf8', env });

    const asksFor = (names) => expect.stringMatching(new RegExp(`needs ${names}.*Install`));
    expect(JSON.parse(output)).toEqual({
      toAiSdk: 'works',
      toLangChain: asksFor('@langchain/core'),
      fromLangChain: asksFor('@langchain/core'),
      serveMcpHttp: asksFor('@modelcontextprotocol/server'),
      serveMcpStdio: asksFor('@modelcontextprotocol/server'),
      serveTools: asksFor('bullmq.*ioredis'),
      remoteTools: asksFor('bullmq.*ioredis'),
    });
  } finally {
    rmSync(project, { recursive: true });
  }
});
