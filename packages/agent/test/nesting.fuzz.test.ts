import fc from 'fast-check';
import { RequireApproval, UserInterruptError } from 'toolwright';
import {
  Brain,
  Chain,
  ChatLLM,
  DCChains,
  ExpandContextTool,
  ParallelChains,
  SeqChains,
} from 'toolwright/agent';
import { sentText } from './context-helpers';
import { expectWellFormed, never, nextTurn, registryOf, results, tool } from './helpers';

const options = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 80),
  seed: Number(process.env.FUZZ_SEED ?? 3),
};

const weighted = (weights) =>
  fc.oneof(
    ...Object.entries(weights).map(([value, weight]) => ({
      arbitrary: fc.constant(value),
      weight,
    })),
  );
const call = fc.record({
  name: weighted({
    work: 8,
    brief: 2,
    lasting: 2,
    policy: 2,
    read_result: 1,
    search_history: 1,
    sub0: 5,
    sub1: 3,
    gated: 3,
    fail: 2,
    expand_context: 2,
    missing: 1,
    abort: 1,
    interrupt: 1,
  }),
  id: fc.constantFrom('call_0', 'call_1', '', undefined),
  arguments: weighted({
    '{"task":"t","query":"work","call_id":"call_0"}': 10,
    '{}': 2,
    '{"a":': 1,
  }),
});
const reply = fc.record({
  kind: weighted({ stop: 12, length: 1, error: 1 }),
  toolCalls: fc.array(call, { minLength: 1, maxLength: 3 }),
});
const llm = fc.record({
  layout: fc.constantFrom('in-place', 'append-only'),
  injectTrace: weighted({ yes: 4, '': 1 }).map(Boolean),
  maxTraceChars: fc.constantFrom(600, 100_000),
  maxContextChars: fc.option(fc.integer({ min: 1500, max: 9000 }), { nil: undefined, freq: 3 }),
  summarizes: fc.boolean(),
});
const plan = (depth) =>
  fc.record({
    kind: depth === 0 ? fc.constant('chain') : fc.constantFrom('chain', 'seq', 'parallel', 'dc'),
    replies: fc.array(reply, { maxLength: depth === 3 ? 6 : 2 }),
    llm,
    children:
      depth === 0 ? fc.constant([]) : fc.array(plan(depth - 1), { minLength: 1, maxLength: 2 }),
  });
const view = fc.record({
  mode: fc.constantFrom('tail', 'span', 'all'),
  chars: fc.constantFrom(-1, 0, 30, 2000, 1e15),
});

function llmOn(generate, { summarizes, ...options }) {
  const summarizer = { generate: async () => ({ text: 'summary '.repeat(200) }) };
  const summarize = summarizes && options.maxContextChars ? summarizer : undefined;
  return new ChatLLM({ model: { generate }, summarize, ...options });
}

function createWorld(root) {
  const world = { requests: [], finished: [], controller: undefined };
  const work = async () => {
    if (world.finished.length % 3 === 0) await Promise.resolve();
    const { length } = world.finished;
    const text = `work ${length}${'.'.repeat([0, 900, 300, 4000, 20][length % 5])}`;
    world.finished.push(text);
    return text;
  };
  const tools = registryOf(
    tool('work', work),
    tool('brief', work, { retain: 1 }),
    tool('lasting', work, { retain: 3 }),
    tool('policy', work, { retain: 'always' }),
    tool('gated', work, { interceptors: [RequireApproval()] }),
    tool('fail', () => Promise.reject(new Error('no'))),
    tool('abort', () =>
      nextTurn()
        .then(() => world.controller.abort())
        .then(never),
    ),
    tool('interrupt', () => nextTurn().then(() => Promise.reject(new UserInterruptError()))),
    ExpandContextTool,
  );
  const build = ({ kind, replies, llm, children }, name) => {
    const chains = children.map((child, n) => build(child, `sub${n}`));
    if (kind === 'seq') return new SeqChains({ name, chains });
    if (kind === 'parallel') return new ParallelChains({ name, chains });
    let asked = 0;
    const generate = async ({ messages }) => {
      world.requests.push({ messages, bound: llm.maxContextChars });
      const next = replies[asked++ % (replies.length + 1)];
      if (next?.kind === 'error') throw new Error('down');
      return next ? { toolCalls: next.toolCalls, finish: next.kind } : { text: 'answer' };
    };
    const options = { name, tools, llm: llmOn(generate, llm) };
    return kind === 'dc' ? new DCChains({ ...options, chains }) : new Chain(options);
  };
  return Object.assign(world, { brain: new Brain({ chain: build(root, 'root') }) });
}

it('keeps every request well formed and within its bound, and every finished result once, under any nesting', async () => {
  const turns = fc.array(fc.record({ view, approves: fc.boolean() }), {
    minLength: 2,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(plan(3), turns, async (root, turns) => {
      const world = createWorld(root);
      const { brain } = world;
      const stored = async () =>
        (await brain.memory.recall('a')).filter(({ role }) => role === 'user');
      const settled = [];

      for (const { view, approves } of turns) {
        world.controller = new AbortController();
        const turn = { conversationId: 'a', signal: world.controller.signal };
        let result = await brain.run('go', turn);
        for (let left = 6; approves && result.state === 'paused' && left > 0; left--) {
          result = await brain.resume({
            ...turn,
            decisions: { [result.pending.at(-1).callId]: { approved: left % 3 !== 1 } },
          });
        }
        if (result.state === 'failed') expect(result.error.message).toBe('down');
        // Lets an abort that lost the race fire before the next turn has its own controller.
        await nextTurn();

        const { id, intermediateTrace: trace } = (await stored()).at(-1);
        const spanIds = trace.records
          .slice(0, 1)
          .map((record) => JSON.parse(record.additionalKwargs.__trace_meta).span_id);
        await brain.memory.updateMessageTrace('a', id, {
          records: trace.records,
          view: { ...view, spanIds },
        });
        if (result.state !== 'paused') settled.push([id, trace.records]);
      }

      const messages = await stored();
      const records = messages.flatMap(({ intermediateTrace }) => intermediateTrace.records);
      expectWellFormed({ messages: records });
      expect(
        results(records)
          .filter((text) => /^work \d+\.*$/.test(text))
          .sort(),
      ).toEqual(world.finished.toSorted());
      for (const [id, before] of settled)
        expect(messages.find((message) => message.id === id).intermediateTrace.records).toEqual(
          before,
        );
      for (const request of world.requests) {
        expectWellFormed(request);
        const text = sentText(request);
        expect(text.length).toBeLessThanOrEqual(request.bound ?? Infinity);
        if (!request.bound) expect(text).not.toContain('read_result({"call_id"');
        expect(new Set(request.messages.map(({ id }) => id)).size).toBe(request.messages.length);
      }
    }),
    options,
  );
}, 3_600_000);

it('changes no stored message by injecting it', async () => {
  const freeze = (value) => (
    Object.values(value).forEach((child) => Object(child) === child && freeze(child)),
    Object.freeze(value)
  );
  await fc.assert(
    fc.asyncProperty(plan(2), view, llm, async (root, view, llm) => {
      const world = createWorld(root);
      world.controller = new AbortController();
      const { input } = await world.brain.run('go', {
        conversationId: 'a',
        signal: world.controller.signal,
      });
      Object.assign(input.intermediateTrace.view, view);
      const generate = async (request) => (expectWellFormed(request), { text: 'ok' });
      const reader = new Chain({
        name: 'reader',
        llm: llmOn(generate, llm),
      });
      // The same records twice, so that every id has to be remapped.
      const conversation = freeze([input, { ...JSON.parse(JSON.stringify(input)), id: 'twin' }]);
      expect(await reader.run('again', { conversation })).toMatchObject({ state: 'succeeded' });
    }),
    options,
  );
}, 3_600_000);
