import { ok, rejects } from 'node:assert';
import { emptyTrace, type Message } from '../../../core/src';
import {
  answer,
  asking,
  type Check,
  firstTrace,
  idsIn,
  result,
  same,
  traceWith,
  user,
} from './check';

export const AWKWARD_TEXT = 'NUL \0, halves \ud83d \udc00, 👩‍👩‍👧, "\'\\u0000\r\n\u2028\ufeff';

function awkwardIds(id: string): string[] {
  const tails = ['a', 'A', 'a ', '\'"', '\0', '\ud800', '\ud801', '\u00e9', 'e\u0301', '%', '_'];
  const long = '語'.repeat(1000);
  return [`../${id}`, `${long}${id}1`, `${long}${id}2`, ...tails.map((tail) => id + tail)];
}

export const MESSAGE_CHECKS: Check[] = [
  {
    rule: 'recalls nothing of an unknown conversation',
    async run(memory, id) {
      same(await memory.recall(id), []);
    },
  },
  {
    rule: 'recalls every field of every role, in the order of committing',
    async run(memory, id) {
      const image = { type: 'image', mediaType: 'image/png', data: 'AAAA' } as const;
      const messages = [
        { id: 'z', role: 'system', content: '', createdAt: 9, additionalKwargs: { n: [1, null] } },
        { ...user('y', '', traceWith(asking('a1', 'c1'), result('c1'))), content: [image] },
        { ...asking('x', 'c2'), createdAt: 3, providerData: { signature: 'c2ln+/==' } },
        { ...result('c2'), isError: true },
      ] as Message[];
      for (const message of messages) await memory.commitMessage(id, message);
      same(await memory.recall(id), messages);
    },
  },
  {
    rule: 'replaces a message of the same id in its place, in that conversation only',
    async run(memory, id) {
      await memory.commitMessage(`${id}-other`, user('u1', 'elsewhere'));
      for (const message of [user('u1'), answer('a1'), user('u1', 'again')]) {
        await memory.commitMessage(id, message);
      }
      same(await memory.recall(id), [user('u1', 'again'), answer('a1')]);
      same(await memory.recall(`${id}-other`), [user('u1', 'elsewhere')]);
    },
  },
  {
    rule: 'copies messages on write and on read',
    async run(memory, id) {
      const trace = emptyTrace();
      await memory.commitMessage(id, user('u1', 'u1', trace));
      trace.records.push(answer('after writing'));
      (await firstTrace(memory, id)).records.push(answer('after reading'));
      same(await memory.recall(id), [user('u1')]);
    },
  },
  {
    rule: 'gives an empty trace to a user message that has none',
    async run(memory, id) {
      await memory.commitMessage(id, {
        id: 'u1',
        role: 'user',
        content: '',
        createdAt: 1,
      } as Message);
      same(await firstTrace(memory, id), emptyTrace());
    },
  },
  {
    rule: 'recalls the newest whole turns within maxChars, and always the last',
    async run(memory, id) {
      const trace = traceWith(asking('t', 'c1'), result('c1', 'uncounted'.repeat(100)));
      for (const turn of [1, 2, 3]) {
        await memory.commitMessage(id, user(`u${turn}`, 'q'.repeat(60), trace));
        await memory.commitMessage(id, answer(`a${turn}`, 'a'.repeat(40)));
      }
      same(await idsIn(memory, id, 1), ['u3', 'a3']);
      same(await idsIn(memory, id, 199), ['u3', 'a3']);
      same(await idsIn(memory, id, 200), ['u2', 'a2', 'u3', 'a3']);
      same(await idsIn(memory, id, 300), ['u1', 'a1', 'u2', 'a2', 'u3', 'a3']);
    },
  },
  {
    rule: 'keeps NUL, lone surrogates, emoji and the order of keys exactly',
    async run(memory, id) {
      const additionalKwargs = { zz: AWKWARD_TEXT, a: 1, [AWKWARD_TEXT]: 2 };
      const message = { ...answer(AWKWARD_TEXT), additionalKwargs };
      await memory.commitMessage(id, message);
      const recalled = await memory.recall(id);
      same(recalled, [message]);
      same(Object.keys(recalled[0]?.additionalKwargs ?? {}), Object.keys(additionalKwargs));
    },
  },
  {
    rule: 'keeps a result of 20 MB exactly',
    async run(memory, id) {
      const text = `${'0123456789'.repeat(2_000_000)}🙂`;
      await memory.commitMessage(
        id,
        user('u1', '', traceWith(asking('a', 'c'), result('c', text))),
      );
      ok(
        (await firstTrace(memory, id)).records[1]?.content === text,
        'The result came back changed.',
      );
    },
  },
  {
    rule: 'keeps conversations apart, whatever their ids',
    async run(memory, id) {
      const ids = awkwardIds(id);
      for (const [at, one] of ids.entries()) await memory.commitMessage(one, user(`u${at}`));
      for (const [at, one] of ids.entries()) same(await idsIn(memory, one), [`u${at}`]);
    },
  },
  {
    rule: 'refuses an empty conversation id',
    async run(memory) {
      await rejects(async () => memory.commitMessage('', user('u1')));
      await rejects(async () => memory.recall(''));
    },
  },
  {
    rule: 'loses none of many messages committed at once',
    async run(memory, id) {
      const ids = Array.from({ length: 25 }, (_, at) => `m${at + 10}`);
      await Promise.all(ids.map((one) => memory.commitMessage(id, user(one))));
      same((await idsIn(memory, id)).sort(), ids);
    },
  },
];
