import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const MCP_PEERS = ['@modelcontextprotocol/server', '@modelcontextprotocol/node'];

/** Someone else's project, with toolwright installed and the fixtures as its own files. */
export function useProject(peers = []) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'toolwright-cli-')));
  const bin = join(folder, 'node_modules/toolwright/dist/cli/src/bin.js');
  const children: ChildProcess[] = [];

  function write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(
        join(folder, name),
        typeof content === 'string' ? content : JSON.stringify(content),
      );
    }
  }

  function start(args, { command = [process.execPath, bin], cwd = folder } = {}) {
    const child = spawn(command[0], [...command.slice(1), ...args], { cwd });
    children.push(child);
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output)) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    const died = () => ended.then(({ stderr }) => Promise.reject(new Error(`It ended: ${stderr}`)));
    async function printed(name, pattern) {
      while (!pattern.test(output[name])) await Promise.race([once(child[name], 'data'), died()]);
      return output[name].match(pattern)[0];
    }
    return { child, ended, printed, url: () => printed('stdout', /^http\S+(?=\n)/m) };
  }

  beforeAll(() => {
    execFileSync(process.execPath, [join(__dirname, 'install.mjs'), folder, ...peers]);
    cpSync(join(__dirname, '../fixtures'), folder, { recursive: true });
    write({
      'package.json': { name: 'shop', private: true },
      'tsconfig.json': { compilerOptions: { target: 'es2022', experimentalDecorators: true } },
    });
  });

  afterAll(async () => {
    const running = children.filter((child) => child.exitCode === null && !child.signalCode);
    await Promise.all(running.map((child) => child.kill() && once(child, 'exit')));
    rmSync(folder, { recursive: true, force: true });
  });

  return { folder, bin, write, start, run: (...args) => start(args).ended };
}
