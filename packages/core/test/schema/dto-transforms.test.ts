import { Expose, Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import { echo } from '../support';
import { dto, typed } from './dto-support';

const field = (...decorators) => echo(dto({ x: decorators }));
const Shelf = dto({ count: [is.IsInt()] }, 'Shelf');
const trim = () => Transform(({ value }) => value.trim());

describe('a Map', () => {
  const { call, schema } = field(
    typed(Map),
    is.ValidateNested({ each: true }),
    Type(() => Shelf),
  );

  it('is sent as an object, and arrives with instances in it', async () => {
    expect(schema.properties.x).toMatchObject({
      type: 'object',
      additionalProperties: { required: ['count'] },
    });
    const { origin } = await call({ x: { north: { count: '2' } } });
    expect(origin.x.get('north')).toStrictEqual(Object.assign(new Shelf(), { count: 2 }));
    expect(await call({ x: { north: { count: 'many' } } })).toRejectArgument('x/north/count');
  });

  it('refuses a key that class-transformer would lose', async () => {
    expect(await call({ x: { size: { count: 1 } } })).toFailWith('invalid_arguments', 'size');
  });
});

it('mends null to absent before a @Transform sees it', async () => {
  const { call, runs } = field(is.IsOptional(), trim(), is.IsString());
  expect((await call({ x: null })).meta.repairs).toEqual([
    { kind: 'null_for_optional', path: '/x' },
  ]);
  expect(Object.keys(runs[0][0])).toEqual([]);
});

it.each([
  [[Transform(({ value }) => value === 'true')]],
  [[Type(() => Boolean), Transform(({ obj }) => obj.x === 'true')]],
])('never turns true into false because a @Transform reads text', async (decorators) => {
  const { call } = field(...decorators, is.IsBoolean());
  expect(await call({ x: true })).toFailWith('invalid_arguments', 'the string "true"');
  expect(await call({ x: 'true' })).toSucceedWith({ x: true });
  expect(await call({ x: false })).toSucceedWith({ x: false });
});

it('lets a @Transform negate', async () => {
  const { call } = field(
    Transform(({ value }) => !value),
    is.IsBoolean(),
  );
  expect(await call({ x: true })).toSucceedWith({ x: false });
});

it('names the field whose @Transform cannot read its value', async () => {
  const Inner = dto({ name: [trim(), is.IsString()] });
  const { call } = field(
    is.ValidateNested({ each: true }),
    Type(() => Inner),
  );
  expect(await call({ x: [{ name: 'a' }, { name: 5 }] })).toRejectArgument('x/1/name');
});

it('keeps an initial value where the ValidationPipe would refuse the call or crash', async () => {
  class Page {
    @Expose({ name: 'per_page' }) @is.IsInt() size = 10;
    @Expose() @is.IsOptional() @trim() @is.IsString() sort;
  }
  expect(await echo(Page).call({})).toSucceedWith({ size: 10 });
});

describe('work on a large value', () => {
  const numbers = (length) => Array.from({ length }, (_, n) => n);

  it.each([
    ['a list', is.ArrayMaxSize(100), numbers(50_000)],
    ['a text', is.MaxLength(20), 'a'.repeat(21)],
    ['a text in a range', is.Length(1, 20), 'a'.repeat(21)],
    ['each text', is.MaxLength(20, { each: true }), ['a'.repeat(21)]],
  ])('stops at the size limit of %s, in either order', async (_, limit, x) => {
    const validate = jest.fn(() => true);
    const costly = is.ValidateBy({ name: 'costly', validator: { validate } });
    expect(await field(limit, costly).call({ x })).toRejectArgument('x');
    expect(await field(costly, limit).call({ x })).toRejectArgument('x');
    expect(validate).not.toHaveBeenCalled();
  });

  it('passes over a limit whose condition does not hold', async () => {
    const { call } = field(
      is.ValidateIf(() => false),
      is.MaxLength(1),
    );
    expect(await call({ x: 'long' })).toSucceed();
  });

  it.each([[[]], [[(n) => n]]])('finds a duplicate without a search for each item', async (by) => {
    const { call } = field(is.ArrayUnique(...by));
    expect(await call({ x: numbers(400_000) })).toSucceed();
    expect(await call({ x: [...numbers(400_000), 7] })).toFailWith('invalid_arguments', 'unique');
  });
});
