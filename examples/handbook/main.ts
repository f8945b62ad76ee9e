// A handbook assistant. Usage: npm run example -- ["question"] [folder of Markdown files]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ToolRegistry } from 'toolwright';
import { Chain, ChatLLM } from 'toolwright/agent';
import { TINY_MODEL } from '../shared/local-model';
import { modelFromEnvironment } from '../shared/model';
import { brief, narrated } from '../shared/narrate';
import { guide } from './guide';
import { Handbook } from './handbook';
import { standIn } from './stand-in';
import { ReadSection, SearchHandbook } from './tools';

async function main(question: string, folder: string) {
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  const handbook = new Handbook(folder);
  const tools = new ToolRegistry({ thinkAugment: true }).register([
    new SearchHandbook(handbook),
    new ReadSection(handbook),
  ]);
  tools.events.on('result', ({ meta, resultForLlm }) => {
    console.log(`\nCall to ${meta.toolName} (reason: ${brief(meta.reason ?? 'none given')})`);
    console.log(`  returned  ${brief(resultForLlm)}`);
  });

  const real = modelFromEnvironment();
  console.log(
    real
      ? `Model: ${real.label}`
      : 'No model is configured, so a scripted model drives this run. The tools do real work.',
  );
  const model = narrated(real?.model ?? standIn(question));
  const llm = new ChatLLM({
    model,
    prompts: { system_msg_prompt: 'Answer from the handbook. Search it before you answer.' },
  });

  const isTiny = real?.model.modelId === TINY_MODEL;
  if (isTiny) console.log('It is tiny, so each step names its tool. Do not trust its answer.');
  const prepareStep = isTiny ? guide(model, tools) : undefined;

  const chain = new Chain({ name: 'handbook', llm, tools, prepareStep });
  const { output, error } = await chain.run(question);
  if (error) throw error;
  console.log(`\nAnswer: ${output}`);
}

const [question, folder] = process.argv.slice(2);
main(question || 'How do generators stream?', folder ?? join(__dirname, '../../docs')).catch(
  (error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  },
);
