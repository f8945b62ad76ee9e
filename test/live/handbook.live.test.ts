import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { temporaryFolder } from '../support/run-example';
import { inSequence, isTiny, modelName } from './support';

const folder = temporaryFolder({ 'leave.md': '# Holidays\nYou get 25 days.' });

it('runs the handbook, and names the model', async () => {
  const args = ['--import', 'tsx', 'examples/handbook/main.ts', 'How many holidays?', folder];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  const calls = isTiny ? ['Call to search_handbook', 'Call to read_section'] : [];
  expect(stdout).toMatch(inSequence(`Model: ${modelName} (llama.cpp)`, ...calls, 'Answer: '));
});
