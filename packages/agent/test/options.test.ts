import { RequireApproval, ToolRegistry } from 'toolwright';
import {
  Chain,
  ChatLLM,
  DCBrain,
  DCChains,
  DeskLLM,
  InMemoryMemory,
  ParallelChains,
  SeqChains,
} from 'toolwright/agent';
import { calls, collect, scripted, tool } from './helpers';

const model = { generate: async () => ({ text: 'ok' }) };
const llm = new ChatLLM({ model });
const chain = new Chain({ name: 'c', llm });
const group = { name: 'g', chains: [chain] };

let warn;
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => {})));
afterEach(() => warn.mockRestore());

async function resumeWith(decision, options) {
  const tools = [tool('pay', () => 1, { interceptors: [RequireApproval()] })];
  const payer = scripted('c', [calls(['pay', {}, 'p']), 'ok'], { tools });
  const { checkpoint } = await payer.run('go');
  return payer.resume(checkpoint, {
    decisions: { p: { approved: true, ...decision } },
    ...options,
  });
}

it.each([
  ['maxSteps', 'maxThinkTimes', (extra) => new Chain({ name: 'c', llm, ...extra })],
  ['tols', 'tools', (extra) => new DCChains({ ...group, llm, ...extra })],
  ['descripton', 'description', (extra) => new SeqChains({ ...group, ...extra })],
  ['chain', 'chains', (extra) => new ParallelChains({ ...group, ...extra })],
  ['prompt', 'prompts', (extra) => new ChatLLM({ model, ...extra })],
  ['maxTraceChar', 'maxTraceChars', (extra) => new DeskLLM({ model, ...extra })],
  ['dep', 'deps', (extra) => chain.run('go', extra)],
  ['singal', 'signal', (extra) => collect(chain.stream('go', extra))],
  ['dpes', 'deps', (extra) => resumeWith({}, extra)],
  ['mesage', 'message', (extra) => resumeWith(extra)],
])('warns once of %s, naming %s', async (name, nearest, use) => {
  await use({ [name]: 1 });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(`"${name}".*mean ${nearest}\\?`)]]);
});

it("warns through the logger of a chain's registry", () => {
  const logger = { ...console, warn: jest.fn() };
  new Chain({ name: 'c', llm, tools: new ToolRegistry({ logger }), maxSteps: 1 });
  expect([logger.warn.mock.calls.length, warn.mock.calls.length]).toEqual([1, 0]);
});

it("is silent about a subclass's own options, and those that DCBrain shares out", async () => {
  class Tenanted extends Chain {
    run(input, options) {
      return super.run(`${options.tenant}: ${input}`, options);
    }
  }
  await new Tenanted({ name: 'c', llm, region: 'eu' }).run('go', { tenant: 'a' });
  new DCBrain({ ...group, llm, memory: new InMemoryMemory(), maxRecallChars: 9, maxThinkTimes: 2 });
  expect(warn).not.toHaveBeenCalled();
});
