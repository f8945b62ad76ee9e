import { readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { userMessage } from 'toolwright';
import { FileMemory } from 'toolwright/file';
import { apply, describeModel, FUZZ, write } from './support/describe-model';
import { desk } from './support/desk';
import { copyOfVersion1, fileOf } from './support/files';
import { newDirectory } from './support/places';

const LONG = 3_600_000;
const reload = (place) => new FileMemory({ ...place, fsync: false });

describeModel(() => ({ ...newDirectory(), fsync: false }));

test(
  'a file cut at any byte holds exactly its whole lines, and takes more',
  async () => {
    const place = newDirectory();
    const stateIn = async (memory) => [await memory.recall('c'), await memory.loadPause('c')];
    const property = fc.asyncProperty(fc.array(write), fc.nat(), async (writes, point) => {
      const memory = reload(place);
      await memory.deleteConversation('c');
      for (const one of [['commitMessage', userMessage('🙂')], ...writes])
        await apply(memory, 'c', one);
      const path = fileOf(place, 'c');
      const bytes = readFileSync(path);
      const cut = point % bytes.length;

      writeFileSync(path, bytes.subarray(0, bytes.lastIndexOf('\n', cut) + 1));
      const [messages, pause] = await stateIn(reload(place));
      writeFileSync(path, bytes.subarray(0, cut));
      const added = userMessage('after');
      await memory.commitMessage('c', added);
      expect(await stateIn(reload(place))).toEqual([[...messages, added], pause]);
    });
    await fc.assert(property, FUZZ);
  },
  LONG,
);

async function expectToWorkOrRefuse(place, path, bytes) {
  writeFileSync(path, bytes);
  const refusal = await reload(place)
    .recall('Finished')
    .then(
      () => undefined,
      (error) => error,
    );
  const turn = desk(reload(place), ['Back']).brain.run('Go', { conversationId: 'Finished' });
  if (!refusal) {
    const { error, output } = await turn;
    expect(error ?? output).toBe('Back');
    expect((await reload(place).recall('Finished')).at(-1).content).toBe('Back');
    return;
  }
  await expect(turn).rejects.toThrow(refusal.message);
  expect(refusal.message).toContain(path);
  expect(refusal.message).toMatch(/is damaged at line \d+|has format version/);
  expect(readFileSync(path).equals(bytes)).toBe(true);
}

describe('a changed file either takes another turn, or is refused and left alone', () => {
  let place, path, original;
  beforeEach(() => {
    place = copyOfVersion1();
    path = fileOf(place, 'finished');
    original = readFileSync(path);
  });
  const runs = { ...FUZZ, numRuns: FUZZ.numRuns * 5 };

  test(
    'with any bytes changed',
    async () => {
      const edit = fc.tuple(
        fc.nat(),
        fc.oneof(fc.nat(3), fc.nat(900)),
        fc.uint8Array({ maxLength: 3 }),
      );
      const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
        const bytes = edits.reduce((before, [point, removed, added]) => {
          const at = point % before.length;
          return Buffer.concat([before.subarray(0, at), added, before.subarray(at + removed)]);
        }, original);
        return expectToWorkOrRefuse(place, path, bytes);
      });
      await fc.assert(property, runs);
    },
    LONG,
  );

  test(
    'with any value replaced, and any number of lines kept',
    async () => {
      const value = fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined });
      const property = fc.asyncProperty(fc.nat(), fc.nat(), value, (kept, point, replacement) => {
        const all = String(original).trim().split('\n');
        const entries = all.slice(0, 2 + (kept % all.length)).map((line) => JSON.parse(line));
        const slotsIn = (parent) =>
          Object.entries(parent).flatMap(([key, child]) => [
            [parent, key],
            ...(typeof child === 'object' && child ? slotsIn(child) : []),
          ]);
        const slots = slotsIn(entries);
        const [parent, key] = slots[point % slots.length];
        parent[key] = replacement;
        const text = entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
        return expectToWorkOrRefuse(place, path, Buffer.from(text));
      });
      await fc.assert(property, runs);
    },
    LONG,
  );
});
