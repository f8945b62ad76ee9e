import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Brain, Chain, ChatLLM } from 'toolwright/agent';
import { FileMemory } from 'toolwright/file';
import { readCorpus, report } from '../../../test/support/corpus';
import { playing, readWhole, reuseOf, searchIds, sentText, sharedStart } from './context-helpers';
import { registryOf, tool } from './helpers';

const LAYOUTS = ['in-place', 'append-only'];
const percent = (share) => `${(100 * share).toFixed(1)}%`;

let count = 0;
const tasks = readCorpus('mcp-runs.jsonl').map((task) => ({
  ...task,
  steps: task.steps.map(({ text, calls }) => ({
    text,
    toolCalls: calls.map((call) => ({ ...call, id: `recorded_${count++}` })),
  })),
}));
const steps = tasks.flatMap((task) => task.steps);
const recorded = new Map(steps.flatMap(({ toolCalls }) => toolCalls.map((one) => [one.id, one])));
const tools = registryOf(
  ...[...new Set([...recorded.values()].map(({ name }) => name))].map((name) =>
    tool(name, (_, { currentToolCallId }) => recorded.get(currentToolCallId).result),
  ),
);

const chainOn = (model, options) =>
  new Chain({
    name: 'replay',
    tools,
    llm: new ChatLLM({ model, ...options }),
    maxThinkTimes: Infinity,
  });

async function asOneRun(options) {
  const model = playing(function* () {
    for (const step of steps) yield step;
  });
  expect((await chainOn(model, options).run('Do all of the tasks.')).state).toBe('succeeded');
  return model.requests;
}

const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(Object(value)).flatMap(stringsIn);

/** Each string that a call took from an earlier result of its task, with the number of its step. */
const taken = tasks.flatMap((task) =>
  task.steps.flatMap((step, at) => {
    const earlier = task.steps.slice(0, at).flatMap(({ toolCalls }) => toolCalls);
    return step.toolCalls
      .flatMap(({ arguments: args }) =>
        stringsIn(typeof args === 'string' ? JSON.parse(args) : args),
      )
      .filter((text) => text.length >= 8 && text.length <= 200)
      .filter((text) => earlier.some(({ result }) => result.includes(text)))
      .map((text) => ({ text, step: steps.indexOf(step) }));
  }),
);

it.each(LAYOUTS)('keeps all the recorded steps, as one run, within 40,000: %s', async (layout) => {
  const total = (texts) => texts.reduce((sum, { length }) => sum + length, 0);
  const unbounded = total((await asOneRun({ layout })).map(sentText));
  const requests = await asOneRun({ layout, maxContextChars: 40_000 });
  const texts = requests.map(sentText);
  const longest = Math.max(...texts.map(({ length }) => length));
  const kept = taken.filter(({ text, step }) => texts[step].includes(text)).length;
  report(
    `One run, ${layout}: ${percent(total(texts) / unbounded)} of ${unbounded} characters, the ` +
      `longest request ${longest}, reuse ${percent(reuseOf(texts))}, ${kept} of ${taken.length} taken strings in view.`,
  );
  expect(longest).toBeLessThanOrEqual(40_000);
  expect(total(texts) / unbounded).toBeLessThanOrEqual(0.1);
  expect(reuseOf(texts)).toBeGreaterThanOrEqual(0.8);
  expect(kept / taken.length).toBeGreaterThanOrEqual(0.95);
});

it('finds and reads every result exactly, in its run and after a restart', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'toolwright-context-'));
  const wanted = [...recorded.values()].filter(({ result }) => result.trim());
  const read = [];
  let first = 0;
  function* lookUp() {
    for (const { name, arguments: args, result } of wanted) {
      // What a model may remember: the call, and a few words from the middle of its result.
      const words = result.slice(result.length / 2, result.length / 2 + 60);
      const ids = yield* searchIds(
        `${name} ${stringsIn(args).join(' ').slice(0, 100)} ${words}`,
        20,
      );
      const at = ids.findIndex((id) => recorded.get(id)?.result === result);
      if (at === 0) first++;
      read.push(at < 0 ? undefined : yield* readWhole(ids[at]));
    }
  }
  const turn = (script) =>
    new Brain({
      chain: chainOn(playing(script), { maxContextChars: 40_000 }),
      memory: new FileMemory({ directory, fsync: false }),
    }).run('Go on.', { conversationId: 'c' });
  try {
    await turn(function* () {
      for (const step of steps) yield step;
      yield* lookUp();
    });
    await turn(lookUp);
  } finally {
    rmSync(directory, { recursive: true });
  }
  const exact = read.filter((text, at) => text === wanted[at % wanted.length].result).length;
  report(
    `Looking back: ${exact} of ${2 * wanted.length} results exact, ${first} as the first hit.`,
  );
  expect(exact).toBe(2 * wanted.length);
}, 300_000);

it.each(LAYOUTS)('reuses the start of the last request over 200 turns: %s', async (layout) => {
  const starts = [];
  let turn = 0;
  const model = playing(function* () {
    const { text, toolCalls } = steps[turn];
    yield { text, toolCalls };
    return tasks[turn % tasks.length].answer.slice(0, 600);
  });
  const brain = new Brain({ chain: chainOn(model, { layout, maxContextChars: 20_000 }) });
  for (; turn < 200; turn++) {
    starts.push(model.requests.length);
    const { state } = await brain.run(tasks[turn % tasks.length].question, { conversationId: 'c' });
    expect(state).toBe('succeeded');
  }
  const texts = model.requests.map(sentText);
  const firsts = starts.slice(100);
  const ofFirsts =
    firsts.reduce((sum, at) => sum + sharedStart(texts[at], texts[at - 1]), 0) /
    firsts.reduce((sum, at) => sum + texts[at].length, 0);
  const ofAll = reuseOf(texts, starts[100]);
  report(
    `200 turns, ${layout}: reuse ${percent(ofAll)}, and ${percent(ofFirsts)} of first requests.`,
  );
  expect(Math.max(...texts.map(({ length }) => length))).toBeLessThanOrEqual(20_000);
  expect(Math.min(ofAll, ofFirsts)).toBeGreaterThanOrEqual(0.7);
});
