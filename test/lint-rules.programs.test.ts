import { spawnSync } from 'node:child_process';

it('keeps a guard from reaching past the public hooks', () => {
  const input = `
    import { Invocation } from '../call/invocation';
    import { failure } from '../call/tool-return';
    export const peek = ({ context }) => [context.invocation, context.isAborted, Invocation, failure];`;
  const file = 'packages/core/src/guards/new-guard.ts';
  const args = ['node_modules/eslint/bin/eslint.js', '--stdin', '--stdin-filename', file];
  const { stdout } = spawnSync(process.execPath, args, { input, encoding: 'utf8' });
  expect(stdout.match(/only the hooks that users get/g)).toHaveLength(4);
});
