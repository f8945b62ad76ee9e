import { execFile } from 'node:child_process';
import { join } from 'node:path';

it('has the compiler say in a few lines what is wrong with a tool', async () => {
  const config = join(__dirname, 'tsconfig.mistakes.json');
  const args = [require.resolve('typescript/bin/tsc'), '-p', config, '--pretty', 'false'];
  const output = await new Promise<string>((resolve) => {
    execFile(process.execPath, args, (_, stdout) => resolve(stdout));
  });
  const errors = output.trim().split(/\n(?=\S)/);
  const wrongType = "Type 'number' is not assignable to type 'string'";
  const wrongResult = "'run must give the result that returns describes': { id: string; }";
  const wrongArguments = "'run must take the arguments that params describes': [{ id: string; }]";

  expect(errors.map((error) => error.split('\n').at(-1))).toEqual(
    [wrongType, wrongResult, wrongResult, wrongResult, wrongArguments, wrongResult].map((words) =>
      expect.stringContaining(words),
    ),
  );
  expect(errors.map((error) => error.split('\n').length)).toEqual([3, 3, 4, 3, 3, 3]);
  expect(output).not.toMatch(/Overload \d of/);
}, 180_000);
