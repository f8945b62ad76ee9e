import fc from 'fast-check';
import { userMessage } from 'toolwright';
import { InMemoryMemory } from 'toolwright/agent';
import { openStore } from './open';

export const FUZZ = {
  numRuns: Number(process.env.FUZZ_RUNS ?? 40),
  seed: Number(process.env.FUZZ_SEED ?? 5),
};

const text = fc.string({
  unit: fc.constantFrom('a', '\0', '\n', '\r', '"', '\\', '\ud83d', '🙂', '\ufeff'),
});
const id = fc.constantFrom('m1', 'm2', 'm3');
const message = fc
  .record({ id, content: text, role: fc.constantFrom('user', 'user', 'assistant') })
  .map((fields) => ({ ...(fields.role === 'user' && userMessage('')), ...fields, createdAt: 1 }));
const step = fc.tuple(fc.nat(2), fc.boolean(), text).map(([n, isCall, content]) => ({
  ...(isCall
    ? {
        id: `a${n}`,
        role: 'assistant',
        toolCalls: [{ id: `c${n}`, name: 't', arguments: content }],
      }
    : { id: `r${n}`, role: 'tool', toolCallId: `c${n}` }),
  content,
  createdAt: 1,
}));
const trace = fc
  .array(step, { maxLength: 3 })
  .map((records) => ({ ...userMessage('').intermediateTrace, records }));
const using = (method, ...args) => fc.tuple(fc.constant(method), ...args);

/** A method's name, and its arguments after the conversation's id. */
export const write = fc.oneof(
  { weight: 4, arbitrary: using('commitMessage', message) },
  { weight: 4, arbitrary: using('saveStep', id, step) },
  using('updateMessageTrace', id, trace),
  using('savePause', fc.record({ id, note: text })),
  using('claimPause', id),
  using('lock'),
);

export async function apply(memory, conversationId, [method, ...args]) {
  const value = await memory[method](conversationId, ...args).catch((error) => error.message);
  return typeof value === 'function' ? value() : value;
}

export function describeModel(newPlace) {
  test('two stores on one place answer any operations as InMemoryMemory does', async () => {
    const operation = fc.oneof(
      { weight: 12, arbitrary: write },
      { weight: 4, arbitrary: using('recall', fc.record({ maxChars: fc.nat(20) })) },
      using('loadPause'),
      using('deleteConversation'),
    );
    const place = newPlace();
    const stores = [openStore(place), openStore(place)];
    let run = 0;
    const property = fc.asyncProperty(
      fc.array(fc.tuple(fc.nat(1), operation), { maxLength: 40, size: 'max' }),
      async (operations) => {
        const [reference, conversationId] = [new InMemoryMemory(), `c${run++}`];
        for (const [which, one] of [...operations, [0, ['recall']], [1, ['recall']]]) {
          const answer = await apply(stores[which].memory, conversationId, one);
          expect(answer).toEqual(await apply(reference, conversationId, one));
        }
      },
    );
    await fc.assert(property, FUZZ).finally(() => Promise.all(stores.map(({ close }) => close())));
  }, 3_600_000);
}
