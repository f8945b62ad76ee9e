import { z as z4 } from 'zod/v4';
import * as mini from 'zod/v4-mini';
import { z as z3 } from 'zod/v3';
import { definitionError, echo } from '../support';

describe.each([
  ['Zod 3', z3],
  ['Zod 4', z4],
])('%s', (_, z) => {
  it('advertises the input side, and lets Zod make the value', async () => {
    const { call, schema } = echo(
      z.object({
        word: z
          .string()
          .min(1)
          .transform((text) => text.length)
          .describe('A word.'),
        unit: z.enum(['c', 'f']).default('c'),
        tags: z.array(z.number().gt(0)).max(2).optional(),
        even: z.number().refine(async (n) => n % 2 === 0, 'even'),
      }),
    );
    expect(schema).toEqual({
      type: 'object',
      properties: {
        word: { type: 'string', minLength: 1, description: 'A word.' },
        unit: { type: 'string', enum: ['c', 'f'], default: 'c' },
        tags: { type: 'array', maxItems: 2, items: { type: 'number', exclusiveMinimum: 0 } },
        even: { type: 'number' },
      },
      required: ['word', 'even'],
    });
    expect(await call({ word: 'four', even: '2' })).toSucceedWith({ word: 4, unit: 'c', even: 2 });
    expect(await call({ word: 'a', even: 3 })).toRejectArgument('even');
  });

  it('takes a coerced date or bigint as a string, and no null for a date', async () => {
    const { call, schema } = echo(
      z.object({
        since: z.coerce.date().describe('From.'),
        until: z.coerce.date().optional(),
        ends: z.array(z.coerce.date().nullable()).optional(),
        id: z.coerce.bigint().optional(),
      }),
    );
    const since = '2025-03-04T00:00:00Z';
    expect(schema.properties.since).toEqual({
      type: 'string',
      format: 'date-time',
      description: 'From.',
    });
    const { origin } = await call({ since, until: null, ends: [null], id: '9007199254740993' });
    expect(origin).toEqual({ since: new Date(since), ends: [null], id: 9007199254740993n });
    expect(await call({ since: null })).toRejectArgument('since');
    expect(await call({ since: 'soon' })).toRejectArgument('since');
  });

  it('refuses at load what JSON cannot carry, even beside a coerced date', () => {
    const load = (field) => definitionError(() => echo(z.object({ at: z.coerce.date(), field })));
    expect(load(z.date()).message).toContain('use z.coerce.date()');
    expect(load(z.set(z.string())).message).toContain('JSON has no set');
  });

  it('reads recursion and tuples', async () => {
    const Tree = z.object({ n: z.number(), kids: z.lazy(() => z.array(Tree)) });
    const tree = (n) => ({ n, kids: [{ n, kids: [] }] });
    expect(await echo(Tree).call(tree('1'))).toSucceedWith(tree(1));
    expect(await echo(z.tuple([z.string(), z.number()])).call({ input: ['a', 1] })).toSucceedWith([
      'a',
      1,
    ]);
  });
});

const [text, number] = [{ type: 'string' }, { type: 'number' }];
const only = (a) => ({ type: 'object', properties: { a }, required: ['a'] });

it.each([
  [{ type: 'string', format: 'email', maxLength: 9 }, z3.string().email().max(9)],
  [{ type: 'string', pattern: '^a' }, z3.string().regex(/^a/)],
  [{ type: 'integer', minimum: 1, multipleOf: 2 }, z3.number().int().min(1).multipleOf(2)],
  [{ type: 'number', enum: [0] }, z3.nativeEnum({ A: 0, 0: 'A' })],
  [{ anyOf: [text, { type: 'null' }] }, z3.string().nullable()],
  [{ anyOf: [text, number] }, z3.union([z3.string(), z3.number()])],
  [
    { anyOf: [only({ type: 'string', const: 'x' })] },
    z3.discriminatedUnion('a', [z3.object({ a: z3.literal('x') })]),
  ],
  [{ allOf: [text, {}] }, z3.string().and(z3.any())],
  [{ type: 'object', additionalProperties: number }, z3.record(z3.number())],
  [{ ...only(text), additionalProperties: false }, z3.object({ a: z3.string() }).strict()],
  [
    { ...only(text), additionalProperties: number },
    z3.object({ a: z3.string() }).catchall(z3.number()),
  ],
  [text, z3.string().brand().readonly().catch('').pipe(z3.coerce.date())],
  [{ type: 'string', format: 'date-time' }, z3.preprocess((at) => new Date(at), z3.date())],
])('writes %j for Zod 3', (expected, x) => {
  expect(echo(z3.object({ x })).schema.properties.x).toEqual(expected);
});

it('reads Zod Mini, whose schemas have no converter of their own', async () => {
  const city = mini.string().register(mini.globalRegistry, { description: 'A city.' });
  const { call, schema } = echo(mini.object({ city, at: mini.optional(mini.coerce.date()) }));
  expect(schema.properties.city).toEqual({ type: 'string', description: 'A city.' });
  expect(await call({ city: 'Oslo', at: '2026-01-02' })).toSucceedWith({
    city: 'Oslo',
    at: new Date('2026-01-02'),
  });
});
