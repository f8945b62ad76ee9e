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

const layered = temporaryFolder({
  'core/src/schema/a.ts': `import type { B } from '../call/b';`,
  'core/src/call/b.ts': `import type { A } from '../schema/a';`,
  'core/src/wire/c.ts': `import '../search/d';`,
  'core/src/search/d.ts': '',
  'core/src/stray/e.ts': '',
});

it('reports a circle of types, a folder that imports upward or sideways, and a stray one', () => {
  const { stderr } = spawnSync(process.execPath, ['scripts/check-imports.mjs', layered]);
  expect(String(stderr).trim().split('\n').sort()).toEqual(
    [/call is not below schema/, /no layer/, /search is not below wire/, /^cycle: /].map((line) =>
      expect.stringMatching(line),
    ),
  );
});
