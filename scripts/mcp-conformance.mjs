// Runs the official MCP conformance tool against serveMcpHttp, for both protocol generations.
// The tool, and Node 22 if this one is older, are installed under MCP_CONFORMANCE_DIR or the
// system's temporary directory.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const SCENARIOS = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-mixed-content',
  'tools-call-error',
  'tools-call-with-progress',
  'dns-rebinding-protection',
];

const SUITES = [
  { release: '0.1.16', protocol: '2025', flags: [], more: ['server-initialize', 'ping'] },
  {
    release: '0.2.0-alpha.12',
    protocol: '2026',
    flags: ['--spec-version', '2026-07-28'],
    more: ['http-header-validation'],
  },
];

const root = fileURLToPath(new URL('..', import.meta.url));
const home = resolve(process.env.MCP_CONFORMANCE_DIR ?? join(tmpdir(), 'toolwright-conformance'));
const install = (command, args) => execFileSync(command, args, { cwd: home, stdio: 'inherit' });

function findNode() {
  if (Number.parseInt(process.versions.node) >= 22) return process.execPath;
  const prefix = join(home, 'node22');
  const node = join(prefix, 'bin', 'node');
  if (!existsSync(node)) {
    install('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'nodejs=22']);
  }
  return node;
}

function findTool(release) {
  const prefix = join(home, release);
  const name = '@modelcontextprotocol/conformance';
  // npm writes this file last, so an install that was cut short is done again.
  if (!existsSync(join(prefix, 'package-lock.json'))) {
    const quiet = ['--no-audit', '--no-fund', '--ignore-scripts', '--loglevel=error'];
    install('npm', ['install', '--prefix', prefix, ...quiet, `${name}@${release}`]);
  }
  return join(prefix, 'node_modules', name, 'dist', 'index.js');
}

async function firstLine(stream) {
  for await (const line of createInterface(stream)) return line;
  throw new Error('The fixture server ended before it gave its address.');
}

/** The tool also exits with 0 for a scenario that it skips, so its count is read too. */
function passes(node, args, label) {
  const { status, stdout, stderr } = spawnSync(node, args, {
    cwd: home,
    encoding: 'utf8',
    timeout: 120_000,
  });
  const [, checks] = /Passed: ([1-9]\d*)\/\1, 0 failed/.exec(stdout) ?? [];
  const hasPassed = status === 0 && checks !== undefined;
  console.log(hasPassed ? `ok   ${label} (${checks})` : `FAIL ${label}\n${stdout}${stderr}`);
  return hasPassed;
}

mkdirSync(home, { recursive: true });
const node = findNode();
const suites = SUITES.map((suite) => ({ ...suite, tool: findTool(suite.release) }));
const fixture = 'packages/mcp/test/fixtures/conformance-server.ts';
const server = spawn(process.execPath, ['--import', 'tsx', fixture], {
  cwd: root,
  stdio: ['ignore', 'pipe', 'inherit'],
});
try {
  const url = await firstLine(server.stdout);
  const results = suites.flatMap(({ tool, protocol, flags, more }) =>
    [...more, ...SCENARIOS].map((scenario) => {
      const args = [tool, 'server', '--url', url, '--scenario', scenario, ...flags];
      return passes(node, args, `${protocol} ${scenario}`);
    }),
  );
  console.log(`${results.filter(Boolean).length} of ${results.length} scenarios passed.`);
  process.exitCode = results.every(Boolean) ? 0 : 1;
} finally {
  server.kill();
}
