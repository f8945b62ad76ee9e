import fc from 'fast-check';
import { defineTool, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { anthropic, connect } from './support/adapters';
import { assistant, PNG, result, stored, system, TOOLS, user, withImage } from './support/messages';

const HELLO = [user('Hello')];
const MODES = [
  ['whole', {}],
  ['streamed', { onText() {} }],
];
const PAGE = { url: 'https://example.com/leave', title: 'Leave' };
const OURS = { name: 'search', args: {} };
const asking = (id, name = 'web_search') => ({
  type: 'server_tool_use',
  id,
  name,
  input: { query: 'leave' },
});
const found = (id) => ({ type: 'web_search_tool_result', tool_use_id: id, content: [PAGE] });
const CITING = { type: 'text', text: 'Twenty.', citations: [PAGE] };
const MIXED = { blocks: [asking('s1')], calls: [OURS], thinks: true };
const ANSWER = { blocks: [found('s1'), CITING], thinks: true };
const typesIn = ({ content }) => content.map(({ type }) => type);

async function chainOn(steps, toolOptions = {}) {
  const server = await connect(anthropic, steps);
  const search = defineTool({
    name: 'search',
    description: 'Search.',
    run: () => 'Found.',
    ...toolOptions,
  });
  const tools = new ToolRegistry().register(search);
  return {
    ...server,
    chain: new Chain({ name: 'help', llm: new ChatLLM({ model: server.model }), tools }),
  };
}

describe("a server's call beside one of ours", () => {
  it('stays open behind a changed tool prompt, which joins the result', async () => {
    let count = 0;
    const { chain, requests } = await chainOn([MIXED, { ...ANSWER, calls: [OURS] }], {
      run: () => ++count,
      promptPosition: ['after_intermediate_msg_prompt', null],
      formatToPrompt: () => `Count: ${count}`,
    });
    expect(await chain.run('Leave?')).toMatchObject({ output: 'Done.', sources: [PAGE] });
    expect(requests[1].messages[2].content).toMatchObject([
      { content: expect.stringMatching(/^1\n\n<system_note>.*Count: 1/s) },
    ]);
    expect([1, 3].map((at) => typesIn(requests[2].messages[at]))).toEqual([
      ['thinking', 'server_tool_use', 'tool_use'],
      ['thinking', 'web_search_tool_result', 'text', 'tool_use'],
    ]);
  });

  it('leaves a conversation that goes on', async () => {
    const { chain, refusals } = await chainOn([MIXED, ANSWER]);
    const brain = new Brain({ chain });
    for (const output of ['Twenty.', 'Done.', 'Done.']) {
      expect(await brain.run('Leave?', { conversationId: 'c' })).toMatchObject({ output });
    }
    expect(refusals).toEqual([]);
  });

  it('is dropped when the user speaks before its result', async () => {
    const { ask, requests } = await connect(anthropic, [MIXED]);
    await ask([...HELLO, ...stored(await ask(HELLO)), user('Never mind')]);
    expect(typesIn(requests[1].messages[1])).toEqual(['tool_use']);
  });

  it('is accepted in any history, whatever is cut from it or put between', async () => {
    const caller = { type: 'code_execution_20260120', tool_id: 'c1' };
    const ended = { type: 'code_execution_tool_result', tool_use_id: 'c1', content: {} };
    const steps = [
      MIXED,
      { ...ANSWER, calls: [OURS] },
      {
        blocks: [asking('c1', 'code_execution')],
        calls: [{ ...OURS, caller }],
        container: { id: 'box' },
      },
      {
        blocks: [
          { ...asking('s2'), caller },
          { ...found('s2'), caller },
        ],
        calls: [{ ...OURS, caller }],
        container: { id: 'box' },
      },
      { blocks: [ended, CITING], thinks: true },
    ];
    const { ask, sent, refusals } = await connect(anthropic, steps);
    const exchanges = [];
    for (const at of steps.keys()) {
      exchanges.push(
        stored(await ask([...HELLO, ...exchanges.flat()], { tools: TOOLS }), `step${at}`),
      );
    }
    expect(sent().match(/"tool_id":"c1"/g)).toHaveLength(4);

    const edits = fc.constantFrom(
      (one) => one,
      () => [],
      (one) => [...one, system('A note')],
      (one) => [...one, system(withImage('A screen'))],
      (one) => [...one, user('More')],
      ([reply, ...rest]) => [assistant('Edited', reply.toolCalls), ...rest],
      ([reply, ...rest]) => [
        reply,
        ...rest.map(({ toolCallId }) => result(toolCallId, [PNG], true)),
      ],
    );
    const choice = fc.constantFrom(undefined, 'required');
    await fc.assert(
      fc.asyncProperty(fc.tuple(...steps.map(() => edits)), choice, async (chosen, toolChoice) => {
        const history = exchanges.flatMap((one, at) => chosen[at](one));
        await ask([...HELLO, ...history], { tools: TOOLS, toolChoice });
        expect(refusals).toEqual([]);
      }),
      { numRuns: Number(process.env.FUZZ_RUNS ?? 100), seed: 4 },
    );
  });
});

describe.each(MODES)('a container, %s', (_, watch) => {
  const caller = { type: 'code_execution_20260120', tool_id: 'c1' };
  const coding = (id) => ({
    blocks: [asking('c1', 'code_execution')],
    calls: [{ ...OURS, caller }],
    container: { id },
  });

  it("goes back with the result of its code's call, beside the user's skills", async () => {
    const skills = [{ type: 'anthropic', skill_id: 'pdf' }];
    const { ask, requests } = await connect(anthropic, [coding('box')], {
      settings: { container: { skills } },
    });
    await ask([...HELLO, ...stored(await ask(HELLO, watch))]);
    expect(requests[1].container).toEqual({ id: 'box', skills });
    expect(requests[1].messages[1].content[1].caller).toEqual(caller);
  });

  it('goes back with a paused reply', async () => {
    const { ask, requests } = await connect(anthropic, [
      { ...coding('box'), calls: [], finish: 'paused' },
    ]);
    await ask(HELLO, watch);
    expect(requests[1].container).toBe('box');
  });

  it('is given up for good once it has expired', async () => {
    const { ask, requests } = await connect(anthropic, [coding('container_expired')]);
    const history = [...HELLO, ...stored(await ask(HELLO, watch))];
    history.push(...stored(await ask(history, watch)), user('More'));
    await ask(history, watch);
    expect(requests.map(({ container }) => container)).toEqual([
      undefined,
      'container_expired',
      undefined,
      undefined,
    ]);
  });
});

it('reads a reply that is held wholly in message_start', async () => {
  const content = [
    { type: 'text', text: 'Looking.' },
    { type: 'tool_use', id: 't1', name: 'search', input: { query: 'a' } },
  ];
  const message = {
    content,
    stop_reason: 'tool_use',
    usage: { input_tokens: 2, output_tokens: 1 },
  };
  const { ask } = await connect(anthropic, [
    { raw: [{ type: 'message_start', message }, { type: 'message_stop' }] },
  ]);
  const onText = jest.fn();
  expect(await ask(HELLO, { onText })).toMatchObject({
    text: 'Looking.',
    toolCalls: [{ id: 't1', arguments: { query: 'a' } }],
    finish: 'stop',
  });
  expect(onText.mock.calls).toEqual([['Looking.']]);
});

it.each(MODES)('keeps blank text between thinking blocks, and only there, %s', async (_, watch) => {
  const [blank, thought] = [
    { type: 'text', text: '\n\n' },
    { type: 'redacted_thinking', data: 'x' },
  ];
  const { ask, requests } = await connect(anthropic, [
    { blocks: [blank, thought, blank, thought, blank], calls: [OURS] },
  ]);
  const reply = stored(await ask(HELLO, watch));
  await ask([...HELLO, ...reply]);
  expect(requests[1].messages[1].content.slice(0, -1)).toEqual([thought, blank, thought]);
  await ask([user('Edited'), ...reply]);
  expect(typesIn(requests[2].messages[1])).toEqual(['tool_use']);
});

it("counts the server's summary of the context", async () => {
  const counts = { input_tokens: 10, output_tokens: 1 };
  const iterations = [
    { type: 'compaction', input_tokens: 900, output_tokens: 50 },
    { type: 'message', ...counts },
  ];
  const { ask } = await connect(anthropic, [
    { raw: { content: [], stop_reason: 'end_turn', usage: { ...counts, iterations } } },
  ]);
  expect((await ask(HELLO)).usage).toMatchObject({ inputTokens: 910, outputTokens: 51 });
});
