import { callTool } from 'toolwright/testing';
import { runExample, temporaryFolder } from '../../test/support/run-example';
import { Files } from './tools';

const folder = temporaryFolder({
  'a.ts': `${'code\n'.repeat(2000)}// TODO\n`,
  'b.ts': 'done',
  'deep/c.ts': '',
});
const store = temporaryFolder();

it('reads only the files that it lists', async () => {
  const read = (name) => callTool(new Files(folder), { name }, { name: 'read_file' });
  expect(await read('b.ts')).toSucceedWith('done');
  expect(await read('deep/../b.ts')).toFailWith('execution_failed', 'list_files');
});

it('reviews in the second turn the files that the first read, and prints both trees', async () => {
  const output = await runExample('examples/review/main.ts', folder, store);
  expect(output).toContain('Interrupted, after 2 file reads.');
  expect(output).toContain('a.ts: 2001 lines, 1 marked TODO\nb.ts: 1 lines, 0 marked TODO');
  expect(output).toContain('File reads in all: 2.');
  expect(output).toMatch(/\[depth=0\] planner.*\[depth=1\] {3}reader.*\[depth=1\] {3}reviewer/s);
});
