import { ToolRegistry } from 'toolwright';
import { Chain, ChatLLM, type Model } from 'toolwright/agent';
import { Pay } from './tools';

const pay = (quantity: number) => ({
  name: 'pay',
  arguments: JSON.stringify({ amount: 5, lines: [{ sku: 'kettle', quantity }] }),
});

export function runChain(model: Model, tools = new ToolRegistry().register(Pay)) {
  const chain = new Chain({ name: 'till', llm: new ChatLLM({ model }), tools });
  return chain.run('Pay for my kettle.', { deps: { user: 'Ada' } });
}

/** A model makes a bad call, then a good one, then answers. Gives all that the model read. */
export async function mainJob(tools?: ToolRegistry) {
  const replies = [{ toolCalls: [pay(0)] }, { toolCalls: [pay(1)] }, { text: 'Paid.' }];
  const requests: Parameters<Model['generate']>[0][] = [];
  const generate: Model['generate'] = async (request) => replies[requests.push(request) - 1];
  const { output } = await runChain({ generate }, tools);
  const { messages, tools: schemas } = requests[requests.length - 1];
  const texts = (role: string) => messages.filter((m) => m.role === role).map((m) => m.content);
  return { output, schemas, prompts: texts('system'), results: texts('tool') };
}
