import { execFile } from 'node:child_process';
import { join } from 'node:path';

it('checks run against params under standard decorators too', async () => {
  const args = [
    require.resolve('typescript/bin/tsc'),
    '-p',
    join(__dirname, 'tsconfig.standard.json'),
  ];
  const outcome = await new Promise((resolve) => {
    execFile(process.execPath, args, (error, stdout) => resolve({ code: error?.code, stdout }));
  });
  expect(outcome).toEqual({ code: undefined, stdout: '' });
}, 180_000);
