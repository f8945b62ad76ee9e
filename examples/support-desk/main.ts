// A support desk whose refunds wait for a person. Each command is a process of its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, type RunResult } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { modelFromEnvironment } from '../shared/model';
import { brief } from '../shared/narrate';
import { Shop } from './shop';
import { standIn } from './stand-in';
import { OrderTools, type Session } from './tools';

const USAGE =
  'Usage: npm run example:desk -- [ask "text" | approve | deny ["why"]] [--data folder]';
const INSTRUCTIONS =
  'You work at a support desk. Look an order up, then refund it if the customer has cause. ' +
  'Do not ask to confirm: a colleague checks each refund.';

function openDesk(folder: string) {
  const real = modelFromEnvironment();
  console.log(
    real
      ? `Model: ${real.label}`
      : 'No model is configured, so a scripted model drives this run. The tools do real work.',
  );
  const tools = new ToolRegistry<Session>().register(new OrderTools(new Shop(folder)));
  tools.events.on('result', ({ meta, resultForLlm }) => {
    console.log(`  ${meta.toolName}: ${brief(resultForLlm)}`);
  });
  const model = real?.model ?? standIn;
  const llm = new ChatLLM({ model, prompts: { system_msg_prompt: INSTRUCTIONS } });
  return new Brain<Session>({
    chain: new Chain({ name: 'support', llm, tools }),
    memory: new FileMemory({ directory: join(folder, 'conversations') }),
  });
}

async function perform(command: string, text: string, folder: string): Promise<RunResult> {
  const isDecision = command === 'approve' || command === 'deny';
  if (!isDecision && !(command === 'ask' && text)) throw new Error(USAGE);
  const brain = openDesk(folder);
  const deps = { customerId: 'c-17' };
  const turn = { conversationId: `customer ${deps.customerId}`, deps };
  if (!isDecision) return brain.run(text, turn);

  const decision = { approved: command === 'approve', message: text };
  const pending = await brain.pending(turn.conversationId);
  const decisions = Object.fromEntries(pending.map(({ callId }) => [callId, decision]));
  return brain.resume({ ...turn, decisions });
}

function report({ output, pending = [], error }: RunResult): void {
  if (error) throw error;
  for (const call of pending) {
    console.log(`Waiting for approval: ${call.toolName} ${JSON.stringify(call.arguments)}`);
  }
  if (output !== undefined) console.log(`Answer: ${output}`);
}

/** Asks in one process, and approves in another. */
function tour(): void {
  const folder = mkdtempSync(join(tmpdir(), 'support-desk-'));
  try {
    for (const args of [['ask', 'My kettle came broken. Refund order A-1001.'], ['approve']]) {
      console.log(`\nA new process: ${args.join(' ')}`);
      const command = [...process.execArgv, __filename, ...args, '--data', folder];
      execFileSync(process.execPath, command, { stdio: 'inherit' });
    }
    console.log(`\nRefunds in the ledger: ${new Shop(folder).refunds().length}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { data: { type: 'string', default: '.toolwright/support-desk' } },
  });
  const [command, ...words] = positionals;
  if (command === undefined) tour();
  else report(await perform(command, words.join(' '), values.data));
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
