import {
  defineTool,
  RequireApproval,
  ToolRegistry,
  userMessage,
  UserInterruptError,
} from 'toolwright';
import { Brain, Chain, ChatLLM, DCChains } from 'toolwright/agent';
import { scriptedModel } from 'toolwright/testing';

export const HOSTILE = '<script>window.hacked = 1</script><img src=x onerror="window.hacked = 1">';
export const ESCAPES = '\x1b]0;title\x07\x1b[2J\u009b31m\u202eevil\rover';

const params = { type: 'object', properties: { text: { type: 'string' } } };
const tool = (name, run, more?) => defineTool({ name, description: name, params, run, ...more });
const stop = () => Promise.reject(new UserInterruptError());

const tools = () =>
  new ToolRegistry({ thinkAugment: true }).register([
    tool('echo', ({ text }) => text),
    tool('read', ({ text }) => `${text}: `.padEnd(1500, 'lorem ipsum ')),
    tool('stop', stop),
    defineTool({ name: 'locate', description: 'Asks the browser.', external: true }),
    tool('refund', () => 'done', { interceptors: [RequireApproval()] }),
  ]);

export const calls = (name, args = {}) => ({
  toolCalls: [{ name, arguments: JSON.stringify(args) }],
});

export function chain(name, replies, llmOptions?, options?) {
  const model = Array.isArray(replies) ? scriptedModel(replies) : replies;
  return new Chain({
    name,
    llm: new ChatLLM({ model, ...llmOptions }),
    tools: tools(),
    ...options,
  });
}

export const planner = (replies, chains, options?) =>
  new DCChains({
    name: 'planner',
    llm: new ChatLLM({ model: scriptedModel(replies) }),
    chains,
    ...options,
  });

/** Writes `plan`, `broken`, `hostile` and `refund`, through real brains. */
export async function writeConversations(memory) {
  const run = (conversationId, input, runnable) =>
    new Brain({ chain: runnable, memory }).run(input, { conversationId });

  const plan = [calls('reader', { task: 'Read.' }), calls('writer', { task: 'Write.' })];
  const reads = ['one', 'two', 'three'].map((text) =>
    calls('read', { text, toolcall_reason: `Need ${text}.` }),
  );
  const chains = [
    chain('reader', [...reads, 'Read.']),
    chain('writer', [calls('missing'), calls('stop')]),
  ];
  await run('plan', 'Review the books.', planner(plan, chains));
  await run('plan', 'Go on.', chain('closer', ['All done.']));

  const asking = { ...calls('echo'), usage: { inputTokens: 1200, outputTokens: 34 } };
  const overloaded = Object.assign(new Error('The provider is overloaded.'), {
    code: 'overloaded',
  });
  await run('broken', 'Where is my teapot?', chain('desk', [asking, overloaded]));

  const text = HOSTILE + ESCAPES;
  const reply = { ...calls('echo', { text, toolcall_reason: text }), text };
  await run('hostile', text, chain('echoer', [reply, text]));
  await run(
    'refund',
    'Refund me.',
    chain('desk', [calls('refund', { toolcall_reason: 'Broken.' })]),
  );
}

/** A typed answer that needed a correction, after a call that was edited and one that was external. */
export async function writeDecisions(memory) {
  const toolCalls = [
    { id: 'money', name: 'refund', arguments: { text: 'all of it' } },
    { id: 'place', name: 'locate', arguments: {} },
  ];
  const output = { type: 'object', properties: { done: { type: 'boolean' } }, required: ['done'] };
  const replies = [{ toolCalls }, 'All done.', calls('final_answer', { done: true })];
  const brain = new Brain({ chain: chain('desk', replies, {}, { output }), memory });
  await brain.run('Refund me.', { conversationId: 'decided' });
  await brain.resume({
    conversationId: 'decided',
    decisions: {
      money: { approved: true, arguments: { text: 'half' }, by: 'finance' },
      place: { approved: true, result: 'Leeds', by: 'browser' },
    },
  });
}

/** Three turns under `maxContextChars`, the last of many long results. It gives the model. */
export async function writeBounded(memory, llmOptions?, brainOptions?) {
  const reads = Array.from({ length: 18 }, (_, at) => calls('read', { text: `page ${at}` }));
  const model = scriptedModel(['One. '.repeat(400), 'Two. '.repeat(400), ...reads, 'Three.']);
  const desk = chain('desk', model, { maxContextChars: 5000, ...llmOptions });
  const brain = new Brain({ chain: desk, memory, ...brainOptions });
  for (const input of ['First.', 'Second.', 'Third.']) {
    await brain.run(input, { conversationId: 'bounded' });
  }
  return model;
}

/** A user message whose trace has a span for every ten records. `parentOf` shapes the tree. */
export function bigTurn(records, parentOf = (span) => (span > 0 ? 0 : undefined)) {
  const input = userMessage('A long job.');
  for (let call = 0; call < records / 2; call++) {
    const span = Math.floor(call / 5);
    const parent = parentOf(span);
    const meta = {
      span_id: `s${span}`,
      parent_span_id: parent === undefined ? null : `s${parent}`,
      chain_name: `chain_${span}`,
      state: 'succeeded',
    };
    const shared = {
      createdAt: input.createdAt + call,
      additionalKwargs: { __trace_meta: JSON.stringify(meta) },
    };
    const toolCalls = [{ id: `c${call}`, name: `step_${call}`, arguments: '{}' }];
    input.intermediateTrace.records.push(
      { ...shared, id: `a${call}`, role: 'assistant', content: '', toolCalls },
      {
        ...shared,
        id: `r${call}`,
        role: 'tool',
        content: `result ${call}`,
        toolCallId: `c${call}`,
      },
    );
  }
  return input;
}
