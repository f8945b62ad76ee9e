// Each long text here would run far past the time limit if its pattern were tried on it.
import { bodyOf, objectOf, setUp } from './support';

const WORDS = '^([a-zA-Z0-9]+\\s?)*$';
const SENTENCE = `${'Quarterly revenue '.repeat(5)}!`;

async function load(field, root) {
  const { call, schema } = await setUp({ ...bodyOf(objectOf({ field })), root });
  return { schema, errorOf: async (field) => (await call({ body: { field } })).error };
}

test.each([
  [WORDS, SENTENCE],
  ['^(a|a)*$', `${'a'.repeat(80)}!`],
  ['^(?<word>\\w{1,9}){1,40}$', `${'a'.repeat(80)}!`],
  [`^${'a?'.repeat(60)}a{60}$`, 'a'.repeat(59)],
  ['^.*.*.*.*x$', 'a'.repeat(10_000)],
  ['^x|\\s+$', `${' '.repeat(1e6)}a`],
])('%s is left to the server on a text that it could be slow on', async (pattern, text) => {
  const { errorOf, schema } = await load({ type: 'string', pattern });
  expect(await errorOf(text)).toBeUndefined();
  expect(schema.properties.body.properties.field.pattern).toBe(pattern);
});

test.each([
  ['^[a-z]+$', `${'a'.repeat(1e6)}!`],
  ['^AC[0-9a-f]{32}$', 'AC12'],
  ['^[^@]+@[^@]+\\.[a-z]+$', 'ada.lovelace@example'],
  [WORDS, 'a!'],
])('%s is still checked where that is quick', async (pattern, text) => {
  const { errorOf } = await load({ type: 'string', pattern });
  expect((await errorOf(text)).issues[0].expected).toBe(
    `a value that must match pattern "${pattern}"`,
  );
});

test.each([
  ['not', { not: { pattern: WORDS } }, SENTENCE],
  ['not, through a reference', { not: { $ref: '#/components/schemas/Words' } }, SENTENCE],
  ['oneOf', { oneOf: [{ pattern: WORDS }, { pattern: '!$' }] }, SENTENCE],
  ['if', { if: { pattern: WORDS }, then: { maxLength: 1 } }, SENTENCE],
  ['patternProperties', { patternProperties: { [WORDS]: false } }, { [SENTENCE]: 1 }],
])('what a slow pattern under %s allows is sent', async (_, field, value) => {
  const components = { schemas: { Words: { pattern: WORDS } } };
  const { errorOf } = await load(field, { openapi: '3.1.0', components });
  expect(await errorOf(value)).toBeUndefined();
});
