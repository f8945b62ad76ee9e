import {
  Brain,
  Chain,
  ChatLLM,
  DCChains,
  InMemoryMemory,
  ParallelChains,
  SeqChains,
} from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';
import { dump } from './adapters';
import { describeDoor } from './contract';
import { clerk, registryOf } from './world';

const calling = (name, args) => ({ toolCalls: [{ name, arguments: args }] });
const llmOf = (...replies) => new ChatLLM({ model: scriptedModel(replies) });

function nested(chain) {
  const parallel = new ParallelChains({ name: 'both', chains: [chain] });
  const team = new SeqChains({ name: 'team', description: 'Works.', chains: [parallel] });
  const llm = llmOf(calling('team', { task: 'Go.' }), 'All is well.');
  return new DCChains({ name: 'manager', llm, chains: [team] });
}

const alone = (runnable) => ({
  start: (deps) => runnable.stream('Go.', { deps }),
  resume: ({ checkpoint }, options) => runnable.resumeStream(checkpoint, options),
  stored: async () => [],
});

function inBrain(chain) {
  const [memory, conversationId] = [new InMemoryMemory(), 'till'];
  const brain = new Brain({ chain, memory });
  return {
    start: (deps) => brain.stream('Go.', { deps, conversationId }),
    resume: (_, options) => brain.resumeStream({ conversationId, ...options }),
    stored: () => memory.recall(conversationId),
  };
}

function doorOf(host, { placement, firstReplies = [] } = {}) {
  async function turn(record, replies, decide, restOfDecision) {
    const model = scriptedModel([...firstReplies, ...replies, 'That is all.']);
    const tools = registryOf(record, { placement });
    const chain = new Chain({ name: 'till', llm: new ChatLLM({ model }), tools });
    const [{ start, resume, stored }, deps, events] = [host(chain), clerk(), []];
    const read = async (stream) => {
      for await (const event of stream) events.push(event);
      return stream.result;
    };
    const results = [await read(start(deps))];
    for (const { callId, arguments: shown } of results[0].pending ?? []) {
      const decisions = { [callId]: { approved: decide(shown), ...restOfDecision } };
      results.push(await read(resume(results[0], { decisions, deps })));
    }
    expect(results.at(-1).state).toBe('succeeded');
    return { requests: model.requests, events, results, stored: await stored() };
  }
  return {
    takesDecisions: true,
    open: (record) => ({
      async list() {
        const { tools } = (await turn(record, [])).requests.at(-1);
        return tools.map(({ name }) => name).filter((name) => name !== 'search_tools');
      },
      call: async (name, args, ...deciding) =>
        dump(await turn(record, [calling(name, args)], ...deciding)),
    }),
  };
}

describeDoor('a chain', doorOf(alone));
describeDoor(
  'nested containers',
  doorOf((chain) => alone(nested(chain))),
);
describeDoor(
  'a brain',
  doorOf((chain) => inBrain(nested(chain))),
);
describeDoor(
  'deferred tools',
  doorOf(alone, {
    placement: { deferred: true },
    firstReplies: [calling('search_tools', { query: 'till', limit: 20 })],
  }),
);
