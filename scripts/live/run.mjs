// Runs a program on a local model. Usage: node scripts/live/run.mjs PROGRAM.ts [ARGUMENTS]
import { fail, runWithModel } from './with-model.mjs';

await runWithModel(['--import', 'tsx', ...process.argv.slice(2)]).catch(fail);
