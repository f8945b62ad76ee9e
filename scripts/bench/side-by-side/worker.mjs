// One contender's process. It takes one sample each time that it is asked.
import assert from 'node:assert/strict';
import { cpuMicroseconds, timePerRun } from '../measure.mjs';
import { INVALID, kilobyteResult, script, smallResult, toolNames, VALID } from './work.mjs';

const { createTools, listTools, createCaller, runLoop } = await import(process.argv[2]);

let handled = 0;
const counted = (handler) => (args) => (handled++, handler(args));
const oneCaller = () => createCaller(createTools(['tool_0'], counted(smallResult)), 'tool_0');
let call;
let loopTools;

async function loop(steps, text) {
  loopTools ??= createTools(toolNames(10), counted(kilobyteResult));
  const before = handled;
  const kept = await runLoop(loopTools, script(steps, text));
  assert.equal(
    handled - before,
    text === INVALID ? 0 : steps,
    'tools ran the wrong number of times',
  );
  return kept;
}

function heapAfterCollecting() {
  for (let n = 0; n < 3; n++) globalThis.gc();
  return process.memoryUsage().heapUsed;
}

const works = {
  /** A contender that does not really validate is not measured. */
  async prove({ hasLoop }) {
    call = oneCaller();
    await call(INVALID).catch(() => {});
    assert.equal(handled, 0, 'an invalid call reached the tool');
    assert.equal(await call(VALID), '{"query":"quiet hotel","found":10}');
    const [listed] = await listTools(createTools(['tool_0'], smallResult));
    assert.match(JSON.stringify(listed), /"relevance"/);
    if (hasLoop) await loop(1, INVALID);
    return 0;
  },

  call: ({ budgetMs }) => timePerRun(() => call(VALID), budgetMs),

  step: async ({ steps, budgetMs }) => (await timePerRun(() => loop(steps), budgetMs)) / steps,

  async register({ budgetMs }) {
    const once = async () => {
      const tools = createTools(toolNames(1000), smallResult);
      await listTools(tools);
      await createCaller(tools, 'tool_0')(VALID);
    };
    return (await timePerRun(once, budgetMs)) / 1000;
  },

  async cold() {
    await oneCaller()(VALID);
    assert.equal(handled, 1);
    return cpuMicroseconds() / 1000;
  },

  async heap() {
    await loop(20);
    const before = heapAfterCollecting();
    globalThis.kept = await loop(2000);
    return (heapAfterCollecting() - before) / 1e6;
  },
};

process.on('message', async ({ work, ...options }) => {
  try {
    process.send(await works[work](options));
  } catch (error) {
    // Some peers catch unhandled rejections, and hide what they were.
    console.error(error);
    process.exit(1);
  }
});
process.send('ready');
