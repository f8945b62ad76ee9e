import Ajv from 'ajv/dist/2020';
import fc from 'fast-check';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { dropAbsentNulls } from '../../src';
import { object, registryOf, string } from './tools';

// A schema, a valid value, and that value as a strict model would have to write it.
const leaf = (schema, values) => values.map((value) => ({ schema, value, sent: value }));

const { fields } = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    leaf({ ...string, minLength: 1 }, fc.constantFrom('a', 'null')),
    leaf({ type: 'integer', minimum: 0 }, fc.nat(9)),
    leaf({ enum: ['a', 1] }, fc.constantFrom('a', 1)),
    leaf({ type: ['string', 'null'] }, fc.constantFrom('a', null)),
    tie('fields'),
    tie('any').map(({ schema, value, sent }) => ({
      schema: { type: 'array', items: schema },
      value: [value],
      sent: [sent],
    })),
    tie('any').map((one) => ({ ...one, schema: { allOf: [one.schema], description: 'Wrapped.' } })),
    fc
      .tuple(tie('any'), tie('any'))
      .map(([one, other]) => ({ ...one, schema: { anyOf: [other.schema, one.schema] } })),
  ),
  fields: fc
    .dictionary(
      fc.constantFrom('a', 'b', 'type', 'constructor'),
      fc.tuple(tie('any'), fc.constantFrom('required', 'given', 'absent')),
      { minKeys: 1, maxKeys: 3 },
    )
    .map((chosen) => {
      const entries = Object.entries(chosen);
      const pick = (read) =>
        Object.fromEntries(entries.map(([name, field]) => [name, read(...field)]));
      const required = entries.filter(([, [, use]]) => use === 'required').map(([name]) => name);
      return {
        schema: object(
          pick((one) => one.schema),
          required,
        ),
        value: JSON.parse(
          JSON.stringify(pick((one, use) => (use === 'absent' ? undefined : one.value))),
        ),
        sent: pick((one, use) => (use === 'absent' ? null : one.sent)),
      };
    }),
}));

it('a strict schema admits every valid call, and run receives it unchanged', async () => {
  const ajv = new Ajv({ strict: false, ownProperties: true });
  await fc.assert(
    fc.asyncProperty(fields, async ({ schema, value, sent }) => {
      const registry = registryOf(schema, { repair: false });
      const [{ strict, parameters }] = registry.getSchemas('openai-responses', { strict: true });
      fc.pre(strict);
      const text = JSON.stringify(sent);
      expect(JSON.stringify(toStrictJsonSchema(parameters))).toBe(JSON.stringify(parameters));
      expect(ajv.validate(parameters, sent)).toBe(true);
      expect(JSON.stringify((await registry.call({ name: 'echo', arguments: text })).origin)).toBe(
        JSON.stringify(value),
      );
      expect(dropAbsentNulls(schema, text)).toBe(JSON.stringify(value));
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 100), seed: Number(process.env.FUZZ_SEED ?? 4) },
  );
});
