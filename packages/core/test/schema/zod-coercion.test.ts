import { z as z4 } from 'zod/v4';
import * as mini from 'zod/v4-mini';
import { z as z3 } from 'zod/v3';
import { echo } from '../support';

describe.each([
  ['Zod 3', z3],
  ['Zod 4', z4],
])('%s', (_, z) => {
  const { number, string, boolean, bigint } = z.coerce;
  const send = (schema, x, options) => echo(z.object({ x: schema }), options).call({ x });
  const tagged = (kind, n) => z.object({ kind: z.literal(kind), n });
  const either = z.discriminatedUnion('kind', [tagged('a', number()), tagged('b', z.string())]);
  const blankAsAbsent = z.preprocess((x) => (x === '' ? undefined : x), number().optional());

  it.each([
    [number().optional(), null, undefined],
    [string().optional(), null, undefined],
    [boolean().optional(), null, undefined],
    [number().default(3), null, 3],
    [boolean(), 'false', false],
    [z.array(boolean().nullable()), ['false', null], [false, null]],
  ])('mends what coercion would misread: %#', async (schema, sent, x) => {
    expect(await send(schema, sent)).toSucceedWith({ x });
    expect(await send(schema, sent, { repair: false })).toFailWith('invalid_arguments');
  });

  it.each([
    ...['', ' ', null, true, [], '9007199254740993'].map((sent) => [number(), sent, 'x']),
    ...[null, {}, ['a'], undefined].map((sent) => [string(), sent, 'x']),
    ...['no', '0', null, []].map((sent) => [boolean(), sent, 'x']),
    [bigint(), '', 'x'],
    [z.preprocess((x) => x, z.coerce.date()), null, 'x'],
    [number().int().describe('A count.').nullable(), '', 'x'],
    [z.record(z.string(), z.array(number())), { a: [1, ''] }, 'x/a/1'],
    [either, { kind: 'a', n: '' }, 'x/n'],
  ])('refuses what it would make a value up for: %#', async (schema, sent, path) => {
    expect(await send(schema, sent)).toRejectArgument(path);
  });

  it.each([
    [number(), '5', 5],
    [string(), 5, '5'],
    [boolean(), 'true', true],
    [boolean(), 0, false],
    [number().nullable(), null, null],
    [number().nullable(), '5', 5],
    [number().catch(7), 'many', 7],
    [number().min(1).catch(7), '', 7],
    [z.literal('').or(number()), '', ''],
    [blankAsAbsent, '', undefined],
    [either, { kind: 'b', n: '' }, { kind: 'b', n: '' }],
  ])('leaves the rest to Zod, without repair: %#', async (schema, sent, x) => {
    expect(await send(schema, sent, { repair: false })).toSucceedWith({ x });
  });

  it('follows recursion, and advertises the plain type', async () => {
    const Tree = z.object({ n: number(), kids: z.lazy(() => z.array(Tree)) });
    const { call, schema } = echo(Tree);
    expect(schema.properties.n).toEqual({ type: 'number' });
    expect(await call({ n: 1, kids: [{ n: '', kids: [] }] })).toRejectArgument('kids/0/n');
  });
});

it('guards the coercions of Zod Mini', async () => {
  const { call } = echo(mini.object({ n: mini.coerce.number() }));
  expect(await call({ n: '' })).toRejectArgument('n');
});
