import { type } from 'arktype';
import { z } from 'zod';
import { definitionError, echo } from '../support';

describe.each([
  [
    'Zod',
    z.object({
      even: z.number().refine((n) => n % 2 === 0, 'even'),
      word: z.string().transform((text) => text.length),
      unit: z.enum(['c', 'f']).default('c'),
    }),
  ],
  [
    'ArkType',
    type({
      even: type('number').narrow((n, ctx) => n % 2 === 0 || ctx.mustBe('even')),
      word: type('string').pipe((text) => text.length),
      unit: "'c' | 'f' = 'c'",
    }),
  ],
])('%s', (_, params) => {
  const { call, schema } = echo(params);

  it('advertises the input side', () => {
    expect(schema.properties.word).toEqual({ type: 'string' });
    expect(schema.required).toEqual(['even', 'word']);
  });

  it('applies transforms and defaults, after mending', async () => {
    const result = await call({ even: '2', word: 'four', unit: null });
    expect(result).toSucceedWith({ even: 2, word: 4, unit: 'c' });
    expect(result.meta.arguments).toEqual({ even: 2, word: 'four' });
  });

  it('honours a refinement', async () => {
    const result = await call({ even: 3, word: '' });
    expect(result).toFailWith('invalid_arguments', /\/even: .*even.*got 3/);
  });
});

it('awaits an async refinement, which callSync refuses', async () => {
  const { call, registry, runs } = echo(
    z.object({ id: z.string().refine(async (id) => id === 'a') }),
  );
  expect(await call({ id: 'b' })).toRejectArgument('id');
  expect(() => registry.get('echo').callSync({ id: 'a' })).toThrow(/callSync cannot run/);
  expect(await call({ id: 'a' })).toSucceed();
  expect(runs).toHaveLength(1);
});

it('reads recursive, tuple and scalar roots', async () => {
  const Tree = z.object({
    n: z.number(),
    get children() {
      return z.array(Tree);
    },
  });
  const tree = (n) => ({ n, children: [{ n, children: [] }] });
  expect(await echo(Tree).call(tree('1'))).toSucceedWith(tree(1));
  for (const pair of [z.tuple([z.string(), z.number()]), type(['string', 'number'])]) {
    const { call, runs } = echo(pair);
    await call({ input: ['a', 1] });
    expect(runs).toEqual([['a', 1]]);
  }
  expect(await echo(type('number > 0')).call({ input: 0 })).toRejectArgument('input');
});

it('obeys edits to JSON Schema that Zod wrote', async () => {
  const json = z.toJSONSchema(z.object({ n: z.number() }));
  json.properties.n.maximum = 1;
  expect(await echo(json).call({ n: 2 })).toRejectArgument('n');
});

it.each([
  [/cannot be written as JSON Schema/, z.object({ at: z.date() })],
  [/gives no JSON Schema/, { '~standard': { vendor: 'other', validate: (value) => ({ value }) } }],
  [/Wrap the fields/, { city: z.string() }],
])('refuses at load: %s', (message, params) => {
  const error = definitionError(() => echo(params));
  expect(error).toMatchObject({ code: 'invalid_schema', message: expect.stringMatching(message) });
});
