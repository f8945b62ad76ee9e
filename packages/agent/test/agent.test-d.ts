import { ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains, DeskLLM, type Model, SeqChains } from 'toolwright/agent';

declare const model: Model;
interface Session {
  user: string;
}
const deps: Session = { user: 'u1' };
const llm = new ChatLLM({ model });

const plain = new Chain({ name: 'plain', llm, tools: new ToolRegistry() });
void plain.run('hi');

// A registry that needs deps makes the chain, its containers and its brain need them.
const needy = new Chain({ name: 'needy', llm, tools: new ToolRegistry<Session>() });
void needy.run('hi', { deps });
// @ts-expect-error deps are missing
void needy.run('hi');
// @ts-expect-error deps have the wrong type
void needy.stream('hi', { deps: 1 });

const sequence = new SeqChains<Session>({ name: 'both', chains: [plain, needy] });
// @ts-expect-error deps are missing
void sequence.run('hi');
// @ts-expect-error a child needs deps that the container would not ask for
new DCChains<unknown>({ name: 'planner', llm, chains: [needy] });

const brain = new Brain({ chain: needy });
void brain.run('hi', { conversationId: 'a', deps });
// @ts-expect-error deps are missing
void brain.resume({ conversationId: 'a', decisions: {} });

new ChatLLM<Session>({ model, prompts: { system_msg_prompt: (context) => context.deps.user } });
// @ts-expect-error a chat position on a desk
new DeskLLM({ model, prompts: { system_msg_prompt: 'x' } });

export async function readEvents() {
  for await (const event of plain.stream('hi')) {
    if (event.type === 'tool_result') event.ok satisfies boolean;
  }
}
