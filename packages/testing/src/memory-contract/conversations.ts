import { ok } from 'node:assert';
import { setTimeout as delay } from 'node:timers/promises';
import { answer, asking, type Check, pause, same, user } from './check';
import { AWKWARD_TEXT } from './messages';

const CLOCK_SLACK_MS = 3_600_000;

export const CONVERSATION_CHECKS: Check[] = [
  {
    rule: "keeps a copy of each conversation's latest pause",
    needs: ['savePause', 'loadPause'],
    async run(memory, id) {
      same(await memory.loadPause(id), undefined);
      const latest = pause('p2', AWKWARD_TEXT);
      await memory.savePause(id, pause('p1'));
      await memory.savePause(id, latest);
      latest.pending.pop();
      (await memory.loadPause(id))?.pending.pop();
      same(await memory.loadPause(id), pause('p2', AWKWARD_TEXT));
      same(await memory.loadPause(`${id}-other`), undefined);
    },
  },
  {
    rule: 'gives a pause to exactly one of those who claim it at once',
    needs: ['savePause', 'loadPause', 'claimPause'],
    async run(memory, id) {
      await memory.savePause(id, pause('p1'));
      const claims = Array.from({ length: 8 }, () => memory.claimPause(id, 'p1'));
      same((await Promise.all(claims)).filter(Boolean), [true]);
      same(await memory.loadPause(id), undefined);
    },
  },
  {
    rule: 'refuses a claim on a pause that was replaced, or never made',
    needs: ['savePause', 'loadPause', 'claimPause'],
    async run(memory, id) {
      same(await memory.claimPause(id, 'p1'), false);
      await memory.savePause(id, pause('p1'));
      await memory.savePause(id, pause('p2'));
      same(await memory.claimPause(id, 'p1'), false);
      same(await memory.loadPause(id), pause('p2'));
    },
  },
  {
    rule: 'lists conversations by their exact ids, the last written first',
    needs: ['listConversations'],
    async run(memory, id) {
      const [a, b, c] = [`${id}/A`, `${id}${AWKWARD_TEXT}`, `${id}/c`];
      for (const [at, one] of [a, b, c, b].entries()) {
        await memory.commitMessage(one, user(`u${at}`));
        await delay(15);
      }
      await memory.recall(a);
      await memory.recall(`${id}/only read`);
      const listed = (await memory.listConversations()).filter((one) => one.id.startsWith(id));
      same(
        listed.map((one) => one.id),
        [b, c, a],
      );
      for (const { updatedAt } of listed) {
        const isNow = Math.abs(Date.now() - updatedAt) < CLOCK_SLACK_MS;
        ok(typeof updatedAt === 'number' && isNow, `updatedAt is ${updatedAt}, not a time in ms.`);
      }
    },
  },
  {
    rule: 'deletes one conversation, says whether it was there, and lets its id be used again',
    needs: ['deleteConversation'],
    async run(memory, id) {
      await memory.commitMessage(`${id}-kept`, user('u1'));
      await memory.commitMessage(id, user('u1'));
      await memory.commitMessage(id, answer('a1'));
      await memory.saveStep?.(id, 'u1', asking('t1', 'c1'));
      await memory.savePause?.(id, pause('p1'));

      same(await memory.deleteConversation(id), true);
      same(await memory.deleteConversation(id), false);
      same(await memory.recall(id), []);
      same(await memory.loadPause?.(id), undefined);
      ok(
        !(await memory.listConversations?.())?.some((one) => one.id === id),
        'It is still listed.',
      );

      await memory.commitMessage(id, user('u1'));
      same(await memory.recall(id), [user('u1')]);
      same(await memory.recall(`${id}-kept`), [user('u1')]);
    },
  },
];
