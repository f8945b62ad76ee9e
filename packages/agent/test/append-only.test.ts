import { RequireApproval, userMessage } from 'toolwright';
import { ChatLLM, DCChains, DeskLLM, ExpandContextTool } from 'toolwright/agent';
import {
  allText,
  calls,
  exchange,
  expectWellFormed,
  lines,
  results,
  scripted,
  textOf,
  tool,
} from './helpers';

const llm = { layout: 'append-only' };
const FILE = 'The file. '.repeat(2000);

const setMood = tool(
  'set_mood',
  ({ mood }, { intermediate }) => void intermediate.additionalInfo.set('mood', mood),
  {
    promptPosition: ['system_msg_prompt', 'system_prompt'],
    formatToPrompt: (ctx) => ctx.additionalInfo.get('mood'),
  },
);

function inputWithFile() {
  const input = userMessage('go');
  input.intermediateTrace.records = [
    ...exchange('reader', FILE),
    ...exchange('other', 'x'.repeat(2000)),
  ];
  return input;
}

function expectEachToExtendTheLast(requests) {
  expect(requests.length).toBeGreaterThan(1);
  requests.slice(1).forEach((request, n) => {
    const { messages } = requests[n];
    expect(request.messages.slice(0, messages.length)).toEqual(messages);
    expectWellFormed(request);
  });
}

it("follows the model's preference", () => {
  const model = { generate: async () => ({}), preferredLayout: 'append-only' };
  expect([
    new ChatLLM({ model }).layout,
    new ChatLLM({ model, layout: 'in-place' }).layout,
  ]).toEqual(['append-only', 'in-place']);
});

it('appends a prompt only when it changes, and says when it is gone', async () => {
  const replies = ['calm', 'calm', 'cross', ''].map((mood) => calls(['set_mood', { mood }]));
  const chain = scripted('c', [...replies, 'ok'], { tools: [setMood], llm });
  await chain.run('go');
  expectEachToExtendTheLast(chain.requests);
  expect(lines(chain.requests[4]).filter((line) => line.startsWith('system'))).toEqual([
    'system: calm',
    expect.stringMatching(/replaces.*\n\ncross$/),
    expect.stringContaining('no longer applies'),
  ]);
});

it('returns expanded records in the result, once, and keeps only a reference in the trace', async () => {
  const input = inputWithFile();
  const expand = calls(['expand_context', { chars: 1e6 }]);
  const runOnce = async () => {
    input.intermediateTrace.view.chars = 2000;
    const chain = scripted(
      'c',
      [calls(['set_mood', { mood: 'calm' }]), expand, expand, expand, 'ok'],
      { tools: [setMood, ExpandContextTool], llm },
    );
    await chain.run(input);
    return chain.requests;
  };
  for (let turn = 0; turn < 4; turn++) {
    const requests = await runOnce();
    expectEachToExtendTheLast(requests);
    expect(textOf(requests[2].messages.at(-1))).toContain(FILE);
    expect(requests.map((request) => allText(request).split(FILE).length - 1)).toEqual([
      0, 0, 1, 1, 1,
    ]);
    expect(textOf(requests[4].messages.at(-1))).toContain('already shown');
  }
  expect(JSON.stringify(input).split(FILE)).toHaveLength(2);
});

it('keeps all expansions of a run within maxTraceChars', async () => {
  const expand = calls(['expand_context', { span_ids: ['reader'] }]);
  const chain = scripted('c', [expand, expand, 'ok'], {
    tools: [ExpandContextTool],
    llm: { ...llm, maxTraceChars: 8000 },
  });
  await chain.run(inputWithFile());
  expect(textOf(chain.requests[1].messages.at(-1))).toMatch(/The file.*omitted/s);
  expect(textOf(chain.requests[2].messages.at(-1))).toContain('No more can be shown');
  expect(allText(chain.requests[2]).length).toBeLessThan(8500);
});

it("appends a sub-chain's work for its planner", async () => {
  const child = scripted('child', [calls(['work']), 'one', calls(['work']), 'two'], {
    tools: [tool('work', (_, ctx) => ctx.intermediate.context.currentInput.content)],
  });
  const planner = scripted(
    'planner',
    [calls(['child', { task: 'first' }]), calls(['child', { task: 'second' }]), 'ok'],
    { Kind: DCChains, chains: [child], llm },
  );
  await planner.run('go');
  expectEachToExtendTheLast(planner.requests);
  expect(results(planner.requests[2].messages)).toEqual(['one', 'first', 'two', 'second']);
});

it('goes on from the same bytes after a pause', async () => {
  const gated = tool('gated', () => 'ran', { interceptors: [RequireApproval()] });
  const replies = [
    calls(['set_mood', { mood: 'calm' }], ['expand_context', { chars: 1e6 }]),
    calls(['gated', {}, 'g']),
    'ok',
  ];
  const chain = scripted('c', replies, { tools: [setMood, gated, ExpandContextTool], llm });
  const { checkpoint } = await chain.run(inputWithFile());
  await chain.resume(JSON.parse(JSON.stringify(checkpoint)), {
    decisions: { g: { approved: true } },
  });
  expectEachToExtendTheLast(chain.requests);
  expect(lines(chain.requests[2]).slice(chain.requests[1].messages.length)).toEqual([
    'assistant: ',
    'tool: ran',
  ]);
});

it("makes each of a desk's prompts start with the whole of the last", async () => {
  const replies = ['calm', 'cross'].map(
    (mood) => `<desk:call name="set_mood">{"mood":"${mood}"}</desk:call>`,
  );
  const chain = scripted('c', [...replies, 'ok'], {
    LLM: DeskLLM,
    tools: [setMood],
    llm: { ...llm, prompts: { prefix_prompt: 'Plan:' } },
  });
  await chain.run('go');
  const [first, second, third] = chain.requests.map(({ messages }) => textOf(messages[0]));
  expect([second.startsWith(first), third.startsWith(second)]).toEqual([true, true]);
  expect(third.slice(second.length)).toMatch(/<desk:system>.*cross.*<desk:reply>\nPlan:$/s);
});

it('leaves room to expand after a long conversation, and shows an exchange whole', async () => {
  const conversation = Array.from({ length: 40 }, (_, n) => {
    const message = userMessage(`turn ${n}`);
    message.intermediateTrace.records = exchange(`old${n}`, 'y'.repeat(5000));
    return message;
  });
  const chain = scripted('c', [calls(['expand_context', { chars: 100 }]), 'ok'], {
    tools: [ExpandContextTool],
    llm,
  });
  await chain.run(inputWithFile(), { conversation });
  expect(textOf(chain.requests[1].messages.at(-1))).toContain(FILE);
});

it("lists a new sub-chain's span while the view is on other spans", async () => {
  const child = scripted('child', [calls(['set_mood']), 'done'], { tools: [setMood] });
  const replies = [
    calls(['expand_context', { span_ids: ['other'] }]),
    calls(['child', { task: 'x' }]),
    'ok',
  ];
  const planner = scripted('planner', replies, {
    Kind: DCChains,
    chains: [child],
    tools: [ExpandContextTool],
    llm,
  });
  await planner.run(inputWithFile());
  expect(allText(planner.requests[2])).toContain('child (span=');
});
