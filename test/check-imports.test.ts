import { spawnSync } from 'node:child_process';
import { temporaryFolder } from './support/run-example';

const packages = temporaryFolder({
  'core/src/index.ts': `export * from './a'; import '../../agent/src';`,
  'core/src/a.ts': `export * from './b';`,
  'core/src/b.ts': `export * from './a';`,
  'agent/src/index.ts': `import type { A } from '../../core/src/a'; import 'toolwright';`,
});

it('reports an upward import, a deep one, one by name, and a cycle', () => {
  const { status, stderr } = spawnSync(process.execPath, ['scripts/check-imports.mjs', packages]);
  expect(status).toBe(1);
  expect(String(stderr).trim().split('\n').sort()).toEqual(
    [/goes round the index/, /by name/, /agent is not below core/, /^cycle: .*a\.ts.*b\.ts/].map(
      (line) => expect.stringMatching(line),
    ),
  );
});
