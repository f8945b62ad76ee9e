import Ajv from 'ajv/dist/2020';
import { defineTool, ToolRegistry } from 'toolwright';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { readCorpus, report } from '../../../test/support/corpus';
import { ANY_FIELDS, expectWellFormed, results, textOf } from './helpers';

const conversations = readCorpus('trajectories.jsonl');
const UNRECORDED = 'The recording ends before this result.';
const REFUSED = expect.stringContaining('are invalid');
const ajv = new Ajv({ strict: false });
const text = (content) => (content ? textOf({ content }) : '');

/** A recording as turns: what the user said, the model's replies, and the results in call order. */
function turnsOf({ messages }, declared) {
  const turns = [];
  messages.forEach((message, at) => {
    if (message.role === 'user')
      turns.push({ input: text(message.content), replies: [], results: [] });
    if (message.role !== 'assistant') return;
    const toolCalls = (message.tool_calls ?? []).map(({ id, function: call }) => ({ id, ...call }));
    const following = messages.slice(at + 1, at + 1 + toolCalls.length);
    turns.at(-1).replies.push({ text: text(message.content), toolCalls });
    for (const { id, name, arguments: args } of toolCalls) {
      if (!ajv.validate(declared.get(name) ?? true, JSON.parse(args || '{}'))) {
        turns.at(-1).results.push(REFUSED);
        continue;
      }
      const result = following.find(({ tool_call_id }) => tool_call_id === id);
      turns.at(-1).results.push(result ? text(result.content) : UNRECORDED);
    }
  });
  return turns;
}

/** A chain whose model and tools play the recording. */
function replayer(recording) {
  const declared = new Map(
    recording.tools?.map(({ function: tool }) => [tool.name, tool.parameters]),
  );
  const turns = turnsOf(recording, declared);
  const played = { turns, requests: [], runs: 0 };
  const names = new Set(
    turns.flatMap(({ replies }) =>
      replies.flatMap(({ toolCalls }) => toolCalls.map(({ name }) => name)),
    ),
  );
  const recorded = turns.flatMap((turn) => turn.results).filter((result) => result !== REFUSED);
  const tools = [...names].map((name) =>
    defineTool({
      name,
      description: name,
      params: declared.get(name) ?? ANY_FIELDS,
      run: () => recorded[played.runs++],
    }),
  );
  const generate = async ({ messages }) => {
    played.requests.push({ messages });
    return played.replies.shift() ?? { text: '' };
  };
  const llm = new ChatLLM({ model: { generate } });
  played.chain = new Chain({
    name: 'replay',
    llm,
    tools: new ToolRegistry().register(tools),
    maxThinkTimes: 100,
  });
  return Object.assign(played, { recorded });
}

it('replays every conversation through a Chain, with each call answered once', async () => {
  let answered = 0;
  for (const recording of conversations) {
    const played = replayer(recording);
    const conversation = [];
    for (const turn of played.turns) {
      played.replies = [...turn.replies];
      const result = await played.chain.run(turn.input, { conversation });
      expect([result.state, results(result.intermediateMsgs), played.replies]).toEqual([
        'succeeded',
        turn.results,
        [],
      ]);
      conversation.push(result.input, {
        id: `${result.input.id}-answer`,
        role: 'assistant',
        content: result.output,
        createdAt: 0,
      });
    }
    played.requests.forEach(expectWellFormed);
    expect(played.runs).toBe(played.recorded.length);
    answered += played.turns.flatMap((turn) => turn.results).length;
  }
  const recordedCalls = conversations.flatMap(({ messages }) =>
    messages.flatMap((message) => message.tool_calls ?? []),
  );
  expect(answered).toBe(recordedCalls.length);
  report(`Chain replay: ${conversations.length} conversations, ${answered} calls answered once.`);
});

it('sends fewer characters through a Brain under the default view than under all', async () => {
  const sizeOf = (message) =>
    textOf(message).length +
    (message.toolCalls ?? []).reduce(
      (sum, call) => sum + call.name.length + call.arguments.length,
      0,
    );
  const charsSent = async (mode) => {
    let total = 0;
    for (const recording of conversations) {
      const played = replayer(recording);
      const brain = new Brain({ chain: played.chain });
      for (const turn of played.turns) {
        played.replies = [...turn.replies];
        const { state, input } = await brain.run(turn.input, { conversationId: 'replay' });
        expect(state).toBe('succeeded');
        const { records, view } = input.intermediateTrace;
        await brain.memory.updateMessageTrace('replay', input.id, {
          records,
          view: { ...view, mode },
        });
      }
      played.requests.forEach(expectWellFormed);
      for (const { messages } of played.requests)
        for (const message of messages) total += sizeOf(message);
    }
    return total;
  };
  const [tail, all] = [await charsSent('tail'), await charsSent('all')];
  expect(tail).toBeLessThan(all);
  report(
    `Brain replay: ${tail} characters sent under the default view, ${all} under all (${((100 * tail) / all).toFixed(1)}%).`,
  );
});
