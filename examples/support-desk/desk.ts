import { join } from 'node:path';
import { ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { modelFromEnvironment } from '../shared/model';
import { Ledger } from './ledger';
import { Shop } from './shop';
import { standIn } from './stand-in';
import { AskCustomer, CustomerTools, StaffTools } from './tools';
import type { User } from './users';

const INSTRUCTIONS =
  'You work at a support desk. Look orders up, and refund one if the customer has cause. ' +
  'If you must ask which order, use ask_customer. Do not ask to confirm: a colleague checks ' +
  'each refund, and may change its amount. Answer in plain text.';

/** All that the desk keeps is in `folder`, so a new process goes on where the last one stopped. */
export function openDesk(folder: string) {
  const shop = new Shop(folder);
  const tools = new ToolRegistry<User>().register([
    new CustomerTools(shop),
    AskCustomer,
    new StaffTools(shop),
  ]);

  const audit = new Ledger<object>(join(folder, 'audit.jsonl'));
  tools.events.on('audit', ({ deps, toolName, arguments: args, outcome, decidedBy }) => {
    audit.add({ at: Date.now(), user: deps.id, toolName, args, outcome, decidedBy });
  });

  const real = modelFromEnvironment();
  const model = real?.model ?? standIn;
  const llm = new ChatLLM({ model, prompts: { system_msg_prompt: INSTRUCTIONS } });
  const brain = new Brain<User>({
    chain: new Chain({ name: 'support', llm, tools }),
    memory: new FileMemory({ directory: join(folder, 'conversations') }),
  });
  return { brain, audit, modelLabel: real?.label };
}
