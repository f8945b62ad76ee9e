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
    tool('refund', () => 'done', { interceptors: [RequireApproval()] }),
  ]);

export const calls = (name, args = {}) => ({
  toolCalls: [{ name, arguments: JSON.stringify(args) }],
});

export function chain(name, replies) {
  const model = Array.isArray(replies) ? scriptedModel(replies) : replies;
  return new Chain({ name, llm: new ChatLLM({ model }), tools: tools() });
}

/** Writes `plan`, `hostile` and `refund`, through real brains. */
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
  const llm = new ChatLLM({ model: scriptedModel(plan) });
  await run('plan', 'Review the books.', new DCChains({ name: 'planner', llm, chains }));
  await run('plan', 'Go on.', chain('closer', ['All done.']));

  const text = HOSTILE + ESCAPES;
  const reply = { ...calls('echo', { text, toolcall_reason: text }), text };
  await run('hostile', text, chain('echoer', [reply, text]));
  await run(
    'refund',
    'Refund me.',
    chain('desk', [calls('refund', { toolcall_reason: 'Broken.' })]),
  );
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
