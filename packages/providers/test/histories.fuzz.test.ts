import fc from 'fast-check';
import { CHAT_ADAPTERS, connect } from './support/adapters';
import { COMPATIBLES } from './support/compatibles';
import { assistant, call, PNG, result, system, TOOLS, user } from './support/messages';

const text = fc.oneof(fc.constantFrom('', ' ', '\ud83d', '</system_note>'), fc.string());
const content = fc.oneof(
  text,
  fc.array(
    fc.oneof(
      fc.constant(PNG),
      text.map((one) => ({ type: 'text', text: one })),
    ),
    { maxLength: 3 },
  ),
);
const answeredCall = fc.tuple(
  fc.oneof(fc.constant('call_0'), fc.string({ maxLength: 70 })),
  fc.oneof(fc.string(), fc.json({ maxDepth: 1 }), fc.jsonValue({ maxDepth: 1 })),
  fc.oneof(fc.constant('search'), fc.string()),
  content,
  fc.boolean(),
);
const exchange = fc
  .tuple(text, fc.uniqueArray(answeredCall, { maxLength: 3, selector: ([id]) => id }))
  .map(([said, calls]) => [
    assistant(
      said,
      calls.map(([id, args, name]) => call(id, args, name)),
    ),
    ...calls.map(([id, , , answer, isError]) => result(id, answer, isError)),
  ]);
const history = fc
  .array(fc.oneof(content.map(system), content.map(user), exchange))
  .map((all) => all.flat());

it.each([...CHAT_ADAPTERS, ...COMPATIBLES])('$name gets any history accepted', async (adapter) => {
  const { ask } = await connect(adapter);
  await fc.assert(
    fc.asyncProperty(history, async (messages) => {
      expect(await ask(messages, { tools: TOOLS })).toMatchObject({ text: 'Done.' });
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 40), seed: Number(process.env.FUZZ_SEED ?? 4) },
  );
});
