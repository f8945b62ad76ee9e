// What a step costs under maxContextChars, early and late in a run.
import assert from 'node:assert/strict';

import { built } from './built.mjs';
import { cpuMicroseconds, figure, markdownTable, median } from './measure.mjs';

const { defineTool, ToolRegistry } = built();
const { Chain, ChatLLM } = built('./agent');

const ROUNDS = 9;
const RESULT = 'A line of a result. '.repeat(100);

/** The mean, and not the median, so that the steps which make room count. */
async function microsecondsPerStep(steps, layout) {
  let count = 0;
  const generate = async () =>
    ++count <= steps ? { toolCalls: [{ name: 'read' }] } : { text: 'done' };
  const read = defineTool({ name: 'read', description: 'Reads.', run: () => RESULT });
  const chain = new Chain({
    name: 'bench',
    llm: new ChatLLM({ model: { generate }, layout, maxContextChars: 40_000 }),
    tools: new ToolRegistry().register(read),
    maxThinkTimes: Infinity,
  });
  const start = cpuMicroseconds();
  assert.equal((await chain.run('go')).output, 'done');
  return (cpuMicroseconds() - start) / steps;
}

export async function boundedSteps() {
  const rows = [];
  for (const layout of ['in-place', 'append-only']) {
    const [short, long] = [[], []];
    for (let round = 0; round <= ROUNDS; round++) {
      short.push(await microsecondsPerStep(200, layout));
      long.push(await microsecondsPerStep(2000, layout));
    }
    const [few, many] = [short, long].map((times) => median(times.slice(1)));
    rows.push([layout, figure(few), figure(many), (many / few).toFixed(1)]);
  }
  return markdownTable(['µs for a step, in a run of', '200', '2,000', 'Ratio'], rows);
}
