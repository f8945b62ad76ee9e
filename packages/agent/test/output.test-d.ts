import { Type as Sinclair } from '@sinclair/typebox';
import { ToolRegistry } from 'toolwright';
import {
  Brain,
  Chain,
  ChatLLM,
  DCBrain,
  DCChains,
  type Model,
  type Runnable,
  type RunResult,
  SeqChains,
} from 'toolwright/agent';
import { z } from 'zod';

type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function valueOf<Value>(result: Promise<RunResult<Value>> | RunResult<Value> | undefined): {
  is<Expected>(proof: Same<Value, Expected>): void;
};

declare const model: Model;
const llm = new ChatLLM({ model });
const tools = new ToolRegistry<{ user: string }>();
const deps = { user: 'u' };
class Trip {
  days!: number;
}

const plain = new Chain({ name: 'a', llm });
const dto = new Chain({ name: 'a', llm, tools, output: Trip });
const zod = new Chain({ name: 'a', llm, output: z.object({ at: z.string().transform(Number) }) });
const box = new Chain({ name: 'a', llm, output: Sinclair.Array(Sinclair.String()) });

valueOf(plain.run('')).is<unknown>(true);
valueOf(dto.run('', { deps })).is<Trip>(true);
valueOf(zod.run('')).is<{ at: number }>(true);
valueOf(box.stream('').result).is<string[]>(true);
// @ts-expect-error the proof can fail
valueOf(box.run('')).is<number[]>(true);

valueOf(new SeqChains({ name: 's', chains: [zod, box] }).run('')).is<string[]>(true);
valueOf(new SeqChains({ name: 's', chains: [box, plain] }).run('')).is<unknown>(true);
const sequence = new SeqChains({ name: 's', chains: [plain, dto] });
// @ts-expect-error a typed sequence still needs its children's deps
void sequence.run('');
const brain = new Brain({ chain: sequence });
valueOf(brain.resumeStream({ conversationId: 'a', decisions: {}, deps }).result).is<Trip>(true);
valueOf(new DCChains({ name: 'p', llm, chains: [box], output: Trip }).run('')).is<Trip>(true);
valueOf(
  new DCBrain({ llm, chains: [box], output: Trip }).run('', { conversationId: 'a' }),
).is<Trip>(true);

// Code that knows nothing of values takes typed chains, and lists of any length.
export const untyped: [Chain<{ user: string }>, Runnable, Brain<{ user: string }>] = [
  dto,
  zod,
  brain,
];
declare const several: Runnable[];
new SeqChains({ name: 's', chains: several });
new SeqChains({ name: 's', chains: [zod, box].map((chain) => chain) });

new Chain({
  name: 'a',
  llm,
  tools,
  prepareStep: ({ deps: { user }, number }) =>
    number === 1 ? { tools: [user], toolChoice: 'required' } : undefined,
  stopWhen: async ({ lastResults }) => lastResults.some(({ ok }) => ok),
});
new Chain({
  name: 'a',
  llm,
  prepareStep: async ({ number }) => (number > 1 ? { toolChoice: 'none' } : {}),
});
// @ts-expect-error not a choice
new Chain({ name: 'a', llm, prepareStep: () => ({ toolChoice: 'any' }) });

export const isSpent = ({ error }: RunResult) => error?.code === 'budget_exceeded';
