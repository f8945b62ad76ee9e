import { match, ok, rejects } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import { type Memory, metaOf } from '../../../agent/src';
import { emptyTrace, textOf } from '../../../core/src';
import { answer, asking, type Check, firstTrace, result, same, traceWith, user } from './check';
import { AWKWARD_TEXT } from './messages';

/** Two calls were asked for, and only the second was answered. */
async function saveHalfARun(memory: Required<Memory>, id: string): Promise<void> {
  await memory.commitMessage(id, user('u1'));
  await memory.saveStep(id, 'u1', asking('a1', 'c1', 'c2'));
  await memory.saveStep(id, 'u1', result('c2', AWKWARD_TEXT));
}

async function expectFolded(memory: Memory, id: string): Promise<void> {
  const { records } = await firstTrace(memory, id);
  const order = records.map((record) => (record.role === 'tool' ? record.toolCallId : record.id));
  same(order, ['a1', 'c1', 'c2']);
  match(textOf(records[1]?.content ?? ''), /unknown/);
  same(records[2]?.content, AWKWARD_TEXT);
  for (const record of records) same(metaOf(record).state, 'aborted');
}

export const RUN_CHECKS: Check[] = [
  {
    rule: 'replaces a trace and its view with a copy, and changes nothing else',
    needs: ['updateMessageTrace'],
    async run(memory, id) {
      const others = [answer('a1'), user('u2')];
      const first = user('u1', 'u1', traceWith(answer('old')));
      for (const message of [first, ...others]) await memory.commitMessage(id, message);
      const widened = () => ({
        records: [asking('t1', 'c1'), result('c1', AWKWARD_TEXT)],
        view: { mode: 'span' as const, chars: 4000, spanIds: ['s1'] },
      });
      const given = widened();
      await memory.updateMessageTrace(id, 'u1', given);
      given.records.pop();
      same(await memory.recall(id), [user('u1', 'u1', widened()), ...others]);

      await memory.commitMessage(id, first);
      same(await memory.recall(id), [first, ...others]);
    },
  },
  {
    rule: 'refuses a trace for anything but a user message that it has',
    needs: ['updateMessageTrace'],
    async run(memory, id) {
      await memory.commitMessage(id, answer('a1'));
      await rejects(async () => memory.updateMessageTrace(id, 'a1', emptyTrace()));
      await rejects(async () => memory.updateMessageTrace(id, 'missing', emptyTrace()));
      same(await memory.recall(id), [answer('a1')]);
    },
  },
  {
    rule: "folds a dead run's steps into its trace, and closes the open call as unknown",
    needs: ['saveStep'],
    async run(memory, id) {
      await saveHalfARun(memory, id);
      await expectFolded(memory, id);
      await expectFolded(memory, id);
    },
  },
  {
    rule: 'drops the steps of a message when its trace is written',
    needs: ['saveStep', 'updateMessageTrace'],
    async run(memory, id) {
      await saveHalfARun(memory, id);
      await memory.updateMessageTrace(id, 'u1', emptyTrace());
      same(await firstTrace(memory, id), emptyTrace());
    },
  },
  {
    rule: "leaves a live run's steps out, and shows a dead run's to the next holder",
    needs: ['saveStep', 'lock'],
    async run(memory, id) {
      const first = await memory.lock(id);
      await saveHalfARun(memory, id);
      const whileRunning = await firstTrace(memory, id).finally(first);
      same(whileRunning, emptyTrace());
      const second = await memory.lock(id);
      await expectFolded(memory, id).finally(second);
      await expectFolded(memory, id);
    },
  },
  {
    rule: 'lets one run at a time hold a conversation',
    needs: ['lock'],
    async run(memory, id) {
      const events: string[] = [];
      const takeTurn = async () => {
        const unlock = await memory.lock(id);
        events.push('in');
        await delay(20);
        events.push('out');
        await unlock();
      };
      await Promise.all([takeTurn(), takeTurn(), takeTurn()]);
      same(events, ['in', 'out', 'in', 'out', 'in', 'out']);
    },
  },
  {
    rule: 'lets many conversations be held, and written, at once',
    needs: ['lock'],
    async run(memory, id) {
      const ids = Array.from({ length: 30 }, (_, at) => `${id}-${at}`);
      const unlocks = await Promise.all(ids.map((one) => memory.lock(one)));
      await Promise.all(ids.map((one) => memory.commitMessage(one, user(one))));
      await Promise.all(unlocks.map((unlock) => unlock()));
      for (const one of ids) same(await memory.recall(one), [user(one)]);
    },
  },
  {
    rule: 'stops waiting for a lock when the signal aborts, and keeps nobody else waiting',
    needs: ['lock'],
    async run(memory, id) {
      const unlock = await memory.lock(id);
      const controller = new AbortController();
      const waiting = memory.lock(id, { signal: controller.signal });
      controller.abort();
      await rejects(waiting).finally(unlock);
      await rejects(async () => memory.lock(id, { signal: controller.signal }));
      const next = await memory.lock(id);
      ok(typeof next === 'function', 'lock must give the function that lets it go.');
      await next();
    },
  },
];
