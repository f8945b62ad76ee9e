import { manualFiles, runExample, shellExamples } from './support/manual';
import { MCP_PEERS, useProject } from './support/project';

const project = useProject(MCP_PEERS);

beforeAll(() => project.write(manualFiles));

// They run in the manual's order, as later ones read what earlier ones wrote.
it.each(shellExamples.filter(({ command }) => !command.includes('DATABASE_URL')))(
  'the manual is right about: $command',
  (example) => runExample(project, example),
);
