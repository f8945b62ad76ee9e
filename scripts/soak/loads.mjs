// Each load keeps one long-lived registry and signal, which is where a leak would collect.
import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { built } from '../bench/built.mjs';
import { INVALID, jsonSchema, VALID } from '../bench/side-by-side/work.mjs';

const { Concurrency, defineTool, Neural, RequireApproval, Retry, Timeout, ToolRegistry } = built();
const { Chain, ChatLLM, DCBrain } = built('./agent');

const tool = (name, run, ...interceptors) =>
  defineTool({
    name,
    description: name,
    params: jsonSchema(),
    mergeContext: true,
    interceptors,
    run,
  });
const never = () => new Promise(() => {});
const inParallel = (count, work) => Promise.all(Array.from({ length: count }, (_, n) => work(n)));

export function calls(rounds) {
  const registry = new ToolRegistry({ thinkAugment: true }).register([
    tool('works', async ({ query }) => query),
    tool('queued', async ({ query }) => query, Timeout(60_000), Concurrency(4)),
    tool('throws', () => Promise.reject(new Error('No.')), Retry({ attempts: 2 })),
    tool(
      'slow',
      (_, { signal }) => new Promise((_, reject) => signal.addEventListener('abort', reject)),
      Timeout(1),
    ),
    tool('stuck', never),
    tool('streams', async function* () {
      for (;;) yield 'more';
    }),
  ]);
  const { signal } = new AbortController();
  const call = (name, text, options = { signal }) =>
    registry.call({ name, arguments: text }, options);
  const kinds = [
    [undefined, () => call('works', VALID)],
    [undefined, () => call('works', `${VALID.replace('10', '"10"').slice(0, -1)},}`)],
    [undefined, () => call('queued', VALID)],
    ['invalid_json', (n) => call('works', VALID.slice(0, 1 + (n % 100)))],
    ['invalid_arguments', () => call('works', INVALID)],
    ['unknown_tool', (n) => call(`works_${n}`, VALID)],
    ['execution_failed', () => call('throws', VALID)],
    ['timeout', () => call('slow', VALID)],
    [
      'aborted',
      () => {
        const controller = new AbortController();
        setImmediate(() => controller.abort());
        return call('stuck', VALID, { signal: controller.signal });
      },
    ],
    [
      undefined,
      async () => {
        for await (const first of registry.stream(
          { name: 'streams', arguments: VALID },
          { signal },
        ))
          return first;
      },
    ],
  ];
  const [TOTAL, AT_ONCE] = [1_000_000, 1000];
  return {
    title: 'A million mixed calls',
    async round(index) {
      for (let made = 0; made < TOTAL / rounds; made += AT_ONCE) {
        await inParallel(AT_ONCE, async (n) => {
          const [code, make] = kinds[n % kinds.length];
          assert.equal((await make((index * TOTAL) / rounds + made + n)).error?.code, code);
        });
      }
      assert.equal(getEventListeners(signal, 'abort').length, 0);
    },
  };
}

export function registrations(rounds) {
  const registry = new ToolRegistry({ neural: new Neural() });
  const view = registry.select(() => true);
  return {
    title: '10,000 rounds of register, list, call and unregister',
    async round(index) {
      for (let n = 0; n < 10_000 / rounds; n++) {
        const name = `tool.${index}.${n}`;
        registry.register(tool(name, () => n));
        assert.equal(view.getSchemas().length, 1);
        assert.equal((await view.call({ name, arguments: VALID })).origin, n);
        assert.ok(registry.unregister(name));
      }
    },
  };
}

export function conversations() {
  const tools = new ToolRegistry().register([
    tool('look', (_, { deps }) => new Promise((resolve) => setImmediate(resolve, `for ${deps}`))),
    tool('pay', () => 'paid', RequireApproval()),
  ]);
  const llm = (...asked) => {
    const generate = async ({ messages }) => {
      if (messages.at(-1).role === 'user') return { toolCalls: asked };
      return { text: messages.findLast(({ content }) => content.startsWith('for '))?.content };
    };
    return new ChatLLM({ model: { generate } });
  };
  const worker = new Chain({
    name: 'worker',
    llm: llm({ name: 'look', arguments: VALID }, { id: 'call_0', name: 'pay', arguments: VALID }),
    tools,
  });
  const brain = new DCBrain({
    llm: llm({ name: 'worker', arguments: { task: 'Go.' } }),
    chains: [worker],
  });
  const { signal } = new AbortController();

  async function converse(conversationId) {
    const turn = { conversationId, deps: conversationId, signal };
    for await (const event of brain.stream('Interrupted.', turn))
      if (event.type === 'tool_result') break;
    const { pending } = await brain.run('Paused.', turn);
    const decisions = { [pending[0].callId]: { approved: true } };
    assert.equal((await brain.resume({ ...turn, decisions })).output, `for ${conversationId}`);
    assert.ok(await brain.memory.deleteConversation(conversationId));
  }
  return {
    title: 'Ten times 1,000 conversations at once, each interrupted, paused and resumed,',
    async round(index) {
      await inParallel(1000, (n) => converse(`${index}-${n}`));
      assert.equal(getEventListeners(signal, 'abort').length, 0);
    },
  };
}
