import { figure, median } from '../measure.mjs';
import { Contender } from './contender.mjs';

/** Many short turns, so that a change in the machine's speed meets every contender alike. */
const ROUNDS = 51;
const WARM_UP_MS = 1000;
const SAMPLE_MS = 50;
const LIMIT_MS = 30_000;
/** A contender that has spent this long on one row is sampled no more. */
const ENOUGH_MS = 8000;

const timesFloor = (limit) => ({ text: `${limit}× floor`, limit: ({ floor }) => limit * floor });
const ofBestPeer = (share) => ({ text: `${share}× best peer`, limit: ({ best }) => share * best });

const ROWS = [
  { work: 'call', title: 'One call', unit: 'µs', bound: timesFloor(1.5) },
  ...[20, 200, 2000].map((steps) => ({
    work: 'step',
    steps,
    title: `A step in a run of ${figure(steps)}`,
    unit: 'µs',
    bound: timesFloor(5),
  })),
  { work: 'register', title: 'Register 1,000 tools', unit: 'ms' },
  { work: 'cold', title: 'Cold start', unit: 'ms', bound: ofBestPeer(0.75), isFresh: true },
  {
    work: 'heap',
    title: 'Heap kept after 2,000 steps',
    unit: 'MB',
    isFresh: true,
  },
];

const CONTENDERS = [
  new Contender('Floor', './floor.mjs', { isPeer: false }),
  new Contender('Toolwright', './toolwright.mjs', { isPeer: false }),
  new Contender('AI SDK', '../peers/ai.mjs'),
  new Contender('LangChain', '../peers/langchain.mjs'),
  new Contender('LangChain (JSON Schema)', '../peers/langchain.mjs', {
    schema: 'json',
    hasLoop: false,
  }),
  new Contender('OpenAI Agents', '../peers/openai-agents.mjs'),
  new Contender('Mastra', '../peers/mastra.mjs'),
  new Contender('Mastra (JSON Schema)', '../peers/mastra.mjs', { schema: 'json', hasLoop: false }),
];

/** Medians by contender. `null` is a sample that passed the time limit. */
async function measureRow({ work, steps, isFresh }, contenders, tooSlow) {
  const isLong = work === 'heap' || steps === 2000;
  const entrants = contenders
    .filter(({ hasLoop }) => hasLoop || !['step', 'heap'].includes(work))
    .map((contender) => ({ contender, samples: [], spentMs: 0 }));

  for (let round = 0; round <= ROUNDS; round++) {
    for (const entrant of entrants) {
      const { contender, samples } = entrant;
      if (entrant.spentMs > ENOUGH_MS || (isLong && tooSlow.has(contender))) continue;
      if (isFresh) await contender.stop();
      else if (round === 0)
        await contender.sample({ work: 'prove', hasLoop: contender.hasLoop }, LIMIT_MS);
      const start = performance.now();
      const budgetMs = round === 0 ? WARM_UP_MS : SAMPLE_MS;
      const value = await contender.sample({ work, steps, budgetMs }, LIMIT_MS);
      entrant.spentMs += performance.now() - start;
      if (value === undefined) tooSlow.add(contender);
      else samples.push(value);
    }
  }
  await Promise.all(contenders.map((contender) => contender.stop()));
  // The first sample warms up, unless there was time for no other.
  const settle = (samples) => median(samples.length > 1 ? samples.slice(1) : samples) ?? null;
  return Object.fromEntries(
    entrants.map(({ contender, samples }) => [contender.name, settle(samples)]),
  );
}

function missedBound({ bound }, values, contenders) {
  const peers = contenders.filter(({ isPeer }) => isPeer).map(({ name }) => values[name]);
  const best = Math.min(...peers.map((value) => value ?? Infinity));
  const limit = bound?.limit({ floor: values.Floor, best }) ?? Infinity;
  return (values.Toolwright ?? Infinity) > limit ? bound.text : undefined;
}

export async function compare({ only, withPeers }) {
  const contenders = CONTENDERS.filter(({ isPeer }) => withPeers || !isPeer);
  const tooSlow = new Set();
  const results = [];
  try {
    for (const row of ROWS.filter(({ work }) => only?.includes(work) ?? true)) {
      const values = await measureRow(row, contenders, tooSlow);
      const { title, unit } = row;
      results.push({ title, unit, values, missed: missedBound(row, values, contenders) });
      console.error(title, values);
    }
  } finally {
    await Promise.all(contenders.map((contender) => contender.stop()));
  }
  return results;
}
