// Runs the tests that need a live model. Its arguments go to Jest.
import { HubRefusal } from './model.mjs';
import { fail, runWithModel } from './with-model.mjs';

const jest = ['node_modules/jest/bin/jest.js', ...process.argv.slice(2), '--runInBand'];

await runWithModel([...jest, '--selectProjects', 'live']).catch((error) => {
  // A model that was asked for by name is never skipped.
  if (!(error instanceof HubRefusal) || process.env.TOOLWRIGHT_GGUF) return fail(error);
  const rule = '!'.repeat(80);
  console.error(`${rule}\nSKIPPED: NO LIVE MODEL WAS TESTED.\n${error.message}`);
  console.error(`Set TOOLWRIGHT_GGUF to test a model of your own.\n${rule}`);
});
