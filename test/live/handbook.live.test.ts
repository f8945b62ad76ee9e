import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { temporaryFolder } from '../support/run-example';
import { inSequence, isTiny, modelName } from './support';

const folder = temporaryFolder({ 'leave.md': '# Holidays\nYou get 25 days.' });

it('runs the handbook, and names the model', async () => {
  const args = ['--import', 'tsx', 'examples/handbook/main.ts', 'How many holidays?', folder];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  expect(stdout).toMatch(inSequence(`Model: ${modelName} (llama.cpp)`, 'Answer: '));
  if (!isTiny) return;

  // The query is the model's own, and may find nothing.
  const read = ['Call to read_section', 'returned  You get 25 days.'];
  const next = stdout.includes('leave.md#Holidays') ? read : ['returned  []'];
  expect(stdout).toMatch(inSequence('Call to search_handbook', ...next, 'Answer: '));
}, 180_000);
