import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

it("loads typebox 1.x in CommonJS Jest with the manual's configuration", async () => {
  const [, config] = /```js\n(\/\/ jest\.config\.js.*?)```/s.exec(
    readFileSync('docs/tools/schemas.md', 'utf8'),
  );
  const compilerOptions = { module: 'commonjs', target: 'es2022', isolatedModules: true };
  const files = {
    'jest.config.js': config,
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'load.spec.ts': `import { Type } from 'typebox';
      it('loads', () => expect(Type.String().type).toBe('string'));`,
  };
  mkdirSync('.toolwright', { recursive: true });
  const cwd = mkdtempSync(resolve('.toolwright/typebox-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const args = [require.resolve('jest/bin/jest'), '-i'];
    const { stderr } = await promisify(execFile)(process.execPath, args, { cwd });
    expect(stderr).toMatch(/Tests: +1 passed/);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}, 180_000);
