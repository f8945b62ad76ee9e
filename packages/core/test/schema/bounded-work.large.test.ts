// Each input here would run far past the time limit if the work were quadratic or exponential.
import { Type } from '@sinclair/typebox';
import { echo, nest, object } from '../support';

const next = { $ref: '#/$defs/node' };
const link = (more = {}) => object({ next, n: { type: 'number', default: 0 } }, more);
const chain = (n) => nest(55, { n }, (inner) => ({ next: inner }));

describe.each([
  ['a union', { anyOf: [link({ minProperties: 9 }), link({ not: {} }), link()] }],
  ['a union that fails late', { oneOf: [{ allOf: [link(), false] }, { allOf: [link(), true] }] }],
  ['an intersection', { allOf: [link(), link()] }],
  ['fields beside a union', link({ anyOf: [link()] })],
  ['a closed intersection', { allOf: [link(), link()], unevaluatedProperties: false }],
])('55 levels of %s', (_, node) => {
  const { call } = echo(object({ next }, { $defs: { node } }));

  it('are validated and filled', async () => {
    expect((await call(chain(1))).origin.next.n).toBe(0);
  });

  it('are mended', async () => {
    const result = await call(chain('1'));
    expect(result.meta.repairs).toEqual([
      { kind: 'quoted_number', path: `${'/next'.repeat(55)}/n` },
    ]);
  });

  it('are refused with a few issues', async () => {
    const { error } = await call(chain('one'));
    expect(error.code).toBe('invalid_arguments');
    expect(error.issues).toHaveLength(1);
  });
});

it('decodes each value once, though two parts of a recursive type describe it', async () => {
  const decode = jest.fn((n) => n + 1);
  const Node = Type.Recursive((self) => {
    const n = Type.Optional(Type.Transform(Type.Number()).Decode(decode).Encode(Number));
    const part = (fields) => Type.Object({ next: Type.Optional(self), ...fields });
    return Type.Intersect([part({ n }), part({})]);
  });
  expect(await echo(Node).call(chain(1))).toSucceedWith(chain(2));
  expect(decode).toHaveBeenCalledTimes(1);
});

it('checks uniqueItems over 200,000 objects', async () => {
  const { call } = echo(object({ xs: { type: 'array', uniqueItems: true } }));
  const xs = Array.from({ length: 200_000 }, (_, id) => ({ id }));
  expect((await call({ xs })).ok).toBe(true);
  expect(await call({ xs: [{ id: 0 }, ...xs] })).toFailWith('invalid_arguments', 'no repeated');
});

it('lists ten of 100,000 faults, in a short message', async () => {
  const { call } = echo(object({ xs: { items: { type: 'number' } } }));
  const result = await call({ xs: Array(100_000).fill('x'.repeat(20)) });
  expect(result.error.issues).toHaveLength(10);
  expect(result.resultForLlm.length).toBeLessThan(1500);
});

it('checks the format of a very long URL', async () => {
  const { call } = echo(object({ url: { format: 'url' } }));
  expect(await call({ url: `http://${':'.repeat(3e6)}` })).toRejectArgument('url');
});

it.each(['"', "'", '\\', ',', ' ', '`', '9', '-', "'\\"])('reads 3 MB of %j', async (unit) => {
  const text = `{"a":${unit.repeat(3e6 / unit.length)}`;
  expect((await echo(object({})).call(text)).ok).toBe(false);
});
