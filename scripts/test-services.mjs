// Runs the tests that need real servers.
import { runWithServices } from './with-services.mjs';

const args = ['run', 'jest', '--', ...process.argv.slice(2), '--selectProjects', 'services'];
process.exitCode = await runWithServices('npm', [...args, '--runInBand']);
