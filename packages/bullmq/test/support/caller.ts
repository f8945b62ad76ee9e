// A caller process that makes one call, and never closes its tools.
import { remoteTools } from 'toolwright/bullmq';

void remoteTools(JSON.parse(process.argv[2])).then(async ([tool]) => {
  process.send('ready', () => process.disconnect());
  process.exitCode = Number((await tool.call()).origin);
});
