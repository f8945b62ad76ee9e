import { definitionError, echo, nest, object } from '../support';

const list = (length, make) => Array.from({ length }, (_, n) => make(n));
const fields = (length, make) => Object.fromEntries(list(length, (n) => [`f${n}`, make(n)]));
const INTEGER = { type: 'integer' };

describe.each([590, 2000])('a schema that is %d wide', (width) => {
  const last = width - 1;
  const name = `f${last}`;

  it.each([
    ['properties', object(fields(width, () => INTEGER)), { [name]: 1 }, { [name]: 'x' }],
    [
      'closed, required properties',
      object(
        fields(width, () => INTEGER),
        { required: list(width, (n) => `f${n}`), additionalProperties: false },
      ),
      fields(width, Number),
      fields(last, Number),
    ],
    ['enum', { enum: list(width, Number) }, last, width],
    ['anyOf', { anyOf: list(width, (n) => ({ const: n })) }, last, width],
    ['oneOf', { oneOf: list(width, (n) => ({ const: n })) }, last, width],
    ['allOf', { allOf: list(width, (n) => ({ minimum: n })) }, last, last - 1],
    ['prefixItems', { prefixItems: list(width, () => INTEGER) }, list(width, Number), [0.5]],
    [
      'dependentRequired',
      { dependentRequired: fields(width, () => ['a']) },
      { [name]: 1, a: 1 },
      { [name]: 1 },
    ],
  ])('in its %s judges a call', async (_, field, good, bad) => {
    const { call } = echo(object({ field }));
    expect((await call({ field: good })).origin).toEqual({ field: good });
    expect(await call({ field: bad })).toFailWith('invalid_arguments', '/field');
  });
});

it('judges and words a union and an intersection of 20,000 parts', async () => {
  const allOf = list(20_000, (n) => ({ minimum: n }));
  const { call } = echo(object({ all: { allOf }, any: { anyOf: allOf } }));
  expect(await call({ all: 19_999, any: 19_999 })).toSucceed();
  expect(await call({ all: 19_998 })).toFailWith('invalid_arguments', '>= 19999');
});

it('adds up the width of nested objects', async () => {
  const params = nest(10, INTEGER, (next) => object({ ...fields(300, () => INTEGER), next }));
  expect(await echo(params).call(nest(10, 1, (next) => ({ next })))).toSucceed();
});

it('mends and fills a wide object', async () => {
  const { call } = echo(object({ ...fields(2000, () => INTEGER), page: { default: 1 } }));
  expect(await call({ f1999: '5' })).toSucceedWith({ f1999: 5, page: 1 });
});

it('checks a long list against a long enum, and against a wide object', async () => {
  const ids = { items: { enum: list(250_000, Number) } };
  const rows = { items: object(fields(20_000, () => INTEGER)) };
  const args = { ids: list(50_000, () => 249_999), rows: list(20_000, () => ({ f1: 1 })) };
  expect((await echo(object({ ids, rows })).call(args)).ok).toBe(true);
});

it.each([
  ['properties has 20001', object(fields(20_001, () => INTEGER))],
  ['anyOf has 20001', { anyOf: list(20_001, (n) => ({ const: n })) }],
  ['enum has 250001', { enum: list(250_001, Number) }],
])('refuses to load when %s entries', (words, params) => {
  expect(definitionError(() => echo(params))).toMatchObject({
    code: 'invalid_schema',
    message: expect.stringContaining(`${words} entries, over the limit`),
  });
});
