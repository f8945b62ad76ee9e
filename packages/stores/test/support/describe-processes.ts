import { join } from 'node:path';
import { crashRepeatedly } from './crashes';
import { expectCrashedDelegation } from './describe-outcomes';
import { desk, recordsOf, resultsOf } from './desk';
import { afterTest, open, scratch } from './places';
import { bundleChild, race, readJournal, startChild } from './processes';

const NAMES = ['a', 'b', 'c', 'd'];
const SLOW = 240_000;

/** What a durable store must do when several real processes use it. */
export function describeProcesses(newPlace) {
  let bundle;
  beforeAll(() => void (bundle = bundleChild()));
  afterAll(() => bundle.remove());

  function start(...args) {
    const child = startChild(bundle, ...args);
    afterTest(() => (child.kill('SIGKILL'), child.ended.catch(() => {})));
    return child;
  }

  test(
    '20 kills at seeded points lose no finished work and block no turn',
    async () => {
      const journal = join(scratch(), 'journal');
      const totals = await crashRepeatedly({
        bundle,
        place: newPlace(),
        journal,
        kills: 20,
        seed: 5,
      });
      expect(totals.finishedResults).toBeGreaterThan(0);
      expect(totals.openCalls).toBeGreaterThan(0);
    },
    SLOW,
  );

  test("a kill in a sub-chain leaves the turn's usage, its chain and the call that started it", async () => {
    const place = newPlace();
    expect(await start('dieInSubChain', place).ended).toBe('SIGKILL');
    await expectCrashedDelegation(open(place).memory, { chain: 'finder', inputTokens: 30 });
  });

  test(
    'four processes that start on a new store and write at once lose no message',
    async () => {
      const place = newPlace();
      await race(NAMES.map((name) => start('write', place, { name, count: 40 })));

      const { memory } = open(place);
      const shared = await memory.recall('shared');
      for (const name of NAMES) {
        const own = shared.filter(({ id }) => id.startsWith(name));
        const expected = Array.from({ length: 40 }, (_, n) => [`${name}${n}`, n * 997]);
        expect(own.map(({ id, content }) => [id, content.length])).toEqual(expected);
      }
      for (let n = 0; n < 10; n++) expect(await memory.recall(`many ${n}`)).toHaveLength(16);
      expect(await memory.listConversations()).toHaveLength(11);
    },
    SLOW,
  );

  test(
    'the runs of four processes take turns, and each sees all before it',
    async () => {
      const place = newPlace();
      await race(NAMES.map((name) => start('turns', place, { name, count: 4 })));

      const messages = await open(place).memory.recall('c');
      const shape = messages.map((one) => one.intermediateTrace?.records.length ?? one.content);
      expect(shape).toEqual(Array.from({ length: 16 }, (_, n) => [2, `seen ${n + 1}`]).flat());
    },
    SLOW,
  );

  test(
    'two processes resume a pause two containers deep, and nothing runs twice',
    async () => {
      const [place, journal] = [newPlace(), join(scratch(), 'journal')];
      expect(await start('pause', place, { journal }).ended).toBe('paused');
      expect(readJournal(journal).sort()).toEqual(['look_up A', 'look_up B', 'look_up C']);

      const endings = await race([1, 2].map(() => start('resume', place, { journal })));
      expect(endings.sort()).toEqual(['nothing_pending', 'succeeded']);
      expect(readJournal(journal).slice(3)).toEqual(['refund C']);
      expect(resultsOf(await recordsOf(open(place).memory, 'c'))).toEqual({
        look_up_A: 'look_up A done',
        look_up_B: 'look_up B done',
        look_up_C: 'look_up C done',
        refund_C: 'refund C done',
      });
    },
    SLOW,
  );

  test(
    'an approved call whose process dies reads as unknown, and cannot run again',
    async () => {
      const [place, journal] = [newPlace(), join(scratch(), 'journal')];
      await start('pause', place, { journal }).ended;
      expect(await start('resume', place, { journal, diesInTool: true }).ended).toBe('SIGKILL');

      expect(await race([start('resume', place, { journal })])).toEqual(['nothing_pending']);
      expect(readJournal(journal).slice(3)).toEqual(['refund C']);
      expect(resultsOf(await recordsOf(open(place).memory, 'c'))).toMatchObject({
        look_up_C: 'look_up C done',
        refund_C: expect.stringContaining('unknown'),
      });
      const states = (await recordsOf(open(place).memory, 'c')).map(
        (record) => JSON.parse(record.additionalKwargs.__trace_meta).state,
      );
      expect(new Set(states)).toEqual(new Set(['succeeded', 'aborted']));
    },
    SLOW,
  );

  test(
    'a live run in another process is waited for, and its steps are not called aborted',
    async () => {
      const place = newPlace();
      const holder = start('hold', place);
      await holder.waiting;

      const { memory } = open(place);
      expect(await recordsOf(memory, 'c')).toEqual([]);
      const signal = AbortSignal.timeout(300);
      await expect(memory.lock('c', { signal })).rejects.toMatchObject({ name: 'TimeoutError' });

      const waiting = desk(memory, ['next']).brain.run('me now', { conversationId: 'c' });
      holder.kill('SIGKILL');
      expect((await waiting).output).toBe('next');
      expect(resultsOf(await recordsOf(memory, 'c')).look_up_A).toContain('unknown');
    },
    SLOW,
  );

  test(
    'a run that was frozen past its lease writes nothing more, and runs no more tools',
    async () => {
      const place = { ...newPlace(), leaseMs: 300 };
      const frozen = start('hold', place);
      await frozen.waiting;
      frozen.kill('SIGSTOP');

      const { memory } = open(place);
      await desk(memory, ['taken over']).brain.run('me now', { conversationId: 'c' });
      const before = await memory.recall('c');
      frozen.kill('SIGCONT');
      frozen.go();

      expect(await frozen.ended).toEqual({
        state: 'failed',
        code: 'lock_lost',
        ran: ['look_up A'],
      });
      expect(await memory.recall('c')).toEqual(before);
      expect(before.at(-1).content).toBe('taken over');
    },
    SLOW,
  );

  return { start };
}
