// A planner sends one sub-chain to read a folder and another to review it. The first turn is
// interrupted, and the second carries on from what the first had done.
// Usage: npm run example:review -- [folder] [directory for the conversation]
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, DCBrain, type Model, traceGetTreeSummary } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { modelFromEnvironment } from '../shared/model';
import { standIns } from './stand-ins';
import { Files } from './tools';

async function main(folder: string, directory: string) {
  const real = modelFromEnvironment();
  console.log(
    real
      ? `Model: ${real.label}`
      : 'No model is configured, so scripted models drive this run. The tools do real work.',
  );
  const scripted = standIns();
  const llm = (standIn: Model, instructions: string) =>
    new ChatLLM({ model: real?.model ?? standIn, prompts: { system_msg_prompt: instructions } });

  const files = new ToolRegistry().register(new Files(folder));
  let reads = 0;
  files.events.on('call', ({ toolName }) => toolName === 'read_file' && reads++);

  const brain = new DCBrain({
    llm: llm(scripted.planner, 'Have the files read, then reviewed. Never repeat finished work.'),
    memory: new FileMemory({ directory }),
    chains: [
      new Chain({
        name: 'reader',
        description: 'Reads the files of the folder.',
        llm: llm(scripted.reader, 'Read the files. Do not repeat their text in your answer.'),
        tools: files,
      }),
      new Chain({
        name: 'reviewer',
        description: 'Reviews files that the reader has read.',
        llm: llm(scripted.reviewer, "Expand the reader's span to see the files, and review them."),
      }),
    ],
  });

  const turn = { conversationId: `review-${randomUUID()}` };
  console.log('\nUser: Review the folder.');
  for await (const event of brain.stream('Review the folder.', turn)) {
    if (event.type !== 'tool_call') continue;
    console.log(`  ${event.chainName} calls ${event.toolName}`);
    // Leaving the stream is the interrupt, as when a user presses stop.
    if (event.toolName === 'reviewer') break;
  }
  console.log(`  Interrupted, after ${reads} file reads.`);

  console.log('\nUser: Carry on.');
  const { output, error } = await brain.run('Carry on.', turn);
  if (error) throw error;
  console.log(`${output}\n\nFile reads in all: ${reads}.`);

  for (const message of await brain.memory.recall(turn.conversationId)) {
    if (message.role !== 'user') continue;
    console.log(`\nThe tree of ${JSON.stringify(message.content)}`);
    console.log(traceGetTreeSummary(message.intermediateTrace.records));
  }
}

const [folder = join(__dirname, '../handbook'), directory = '.toolwright/conversations'] =
  process.argv.slice(2);
main(folder, directory).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
