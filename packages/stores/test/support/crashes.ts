import { equal, match, ok } from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { call, calls, desk, recordsOf, resultsOf } from './desk';
import { openStore } from './open';
import { readJournal, startChild } from './processes';

const KILLS_PER_CONVERSATION = 4;
/** Far longer than the wait below, so only noticing the death can free the conversation. */
const leaseMs = 600_000;

function seeded(seed) {
  let state = seed >>> 0;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Kills a child at `kills` seeded points, checks the store after each, and counts what it met. */
export async function crashRepeatedly({ bundle, place, journal, kills, seed }) {
  const random = seeded(seed);
  const totals = { kills: 0, finishedResults: 0, openCalls: 0 };
  for (let round = 0; round < kills; round++) {
    const conversationId = `crash ${Math.floor(round / KILLS_PER_CONVERSATION)}`;
    const size = random(4) === 0 ? 45_000 : random(200);
    const point = { round, conversationId, size, killAt: random(26), delayMs: random(8) - 2 };
    rmSync(journal, { force: true });
    const child = startChild(bundle, 'crash', { ...place, leaseMs }, { ...point, journal });
    equal(await child.ended, 'SIGKILL');
    totals.kills++;

    const { memory, close } = openStore({ ...place, leaseMs });
    try {
      await checkAfterKill(memory, point, readJournal(journal), totals);
      // Every other time it is the next child, to be killed in its turn, that has to recover.
      if (round % 2 === 1) await checkNextTurn(memory, point);
    } catch (cause) {
      throw new Error(`After ${JSON.stringify({ seed, ...point })}: ${cause.message}`, { cause });
    } finally {
      await close();
    }
  }
  return totals;
}

async function checkAfterKill(memory, { conversationId, size }, journal, totals) {
  const noted = (verb) =>
    journal.filter((line) => line.startsWith(verb)).map((line) => line.split(' ')[1]);
  const results = resultsOf(await recordsOf(memory, conversationId));
  for (const id of noted('started')) {
    if (results[id] === `${id} ${'🙂'.repeat(size)}`) totals.finishedResults++;
    else {
      ok(!noted('saved').includes(id), `The saved result of ${id} is gone.`);
      match(results[id] ?? 'The call was not saved.', /unknown/);
      totals.openCalls++;
    }
  }
  const texts = (await memory.recall(conversationId)).map(({ content }) => content);
  for (const id of noted('answered'))
    ok(texts.includes(`answer ${id}`), `The answer ${id} is gone.`);
}

async function checkNextTurn(memory, { conversationId, round }) {
  const before = resultsOf(await recordsOf(memory, conversationId));
  const { brain, model } = desk(memory, [calls(call('look_up', `after ${round}`)), 'recovered']);
  const signal = AbortSignal.timeout(30_000);
  equal((await brain.run('Still there?', { conversationId, signal })).output, 'recovered');
  for (const { messages } of model.requests) resultsOf(messages);

  const after = resultsOf(await recordsOf(memory, conversationId));
  for (const [id, text] of Object.entries(before)) {
    // A statement that was already on its way may land after its sender has died.
    ok(after[id] === text || (/unknown/.test(text) && id in after), `The result of ${id} changed.`);
  }
}
