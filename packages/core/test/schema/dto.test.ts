import { checkTools, Describe, loadTool } from 'toolwright';
import { Expose, Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import { definitionError, echo, tool } from '../support';
import { dto } from './dto-support';

enum Priority {
  Low,
  High,
}

class Line {
  @is.IsString() sku;
  @is.Min(1) @is.IsInt() count = 1;
}

class Base {
  @Describe('Who orders.') @is.IsEmail() customer;
}

class Order extends Base {
  @is.ValidateNested({ each: true }) @Type(() => Line) @is.ArrayNotEmpty() lines;
  @is.IsOptional() @is.IsEnum(Priority) priority;
  @is.IsOptional() @is.IsDate() @Type(() => Date) due;
  @is.IsOptional() @is.Matches(/^gift/i, { each: true }) notes;
}

const order = { customer: 'a@example.com', lines: [{ sku: 'x' }] };

describe('an order', () => {
  const { call, schema } = echo(Order);
  const closed = (properties, required) => ({
    type: 'object',
    properties,
    required,
    additionalProperties: false,
  });

  it('is advertised in depth, with what it inherits', () => {
    const line = closed(
      { sku: { type: 'string' }, count: { type: 'integer', minimum: 1, default: 1 } },
      ['sku'],
    );
    const properties = {
      customer: { type: 'string', format: 'email', description: 'Who orders.' },
      lines: { type: 'array', minItems: 1, items: line },
      priority: { type: 'number', enum: [0, 1] },
      due: { type: 'string', format: 'date-time' },
      notes: { type: 'array', items: { type: 'string', description: 'Must match /^gift/i.' } },
    };
    expect(schema).toEqual(closed(properties, ['lines', 'customer']));
  });

  it('arrives as instances, with defaults and dates', async () => {
    const { origin } = await call({ ...order, due: '2026-01-02T00:00:00Z', notes: ['GIFT wrap'] });
    expect(origin).toBeInstanceOf(Order);
    expect(origin.lines[0]).toBeInstanceOf(Line);
    expect(origin).toMatchObject({ lines: [{ count: 1 }], due: new Date('2026-01-02') });
  });

  it('is mended like any schema', async () => {
    const result = await call({ ...order, lines: '[{"sku":"x","count":"2"}]', priority: null });
    expect(result.origin).toMatchObject({ lines: [{ count: 2 }], priority: undefined });
  });

  it.each([
    ['customer', { customer: 'nobody' }],
    ['lines/0/count', { lines: [{ sku: 'x', count: 0 }] }],
    ['lines/0', { lines: [[]] }],
    ['lines/0/price', { lines: [{ sku: 'x', price: 0 }] }],
    ['lines', { lines: undefined }],
    ['priority', { priority: 'High' }],
    ['due', { due: 'soon' }],
    ['notes', { notes: ['other'] }],
    ['isAdmin', { isAdmin: true }],
  ])('refuses a bad %s', async (path, change) => {
    expect(await call({ ...order, ...change })).toRejectArgument(path);
  });
});

const nested = (type, options) => [is.ValidateNested(), Type(() => type, options)];

it('keeps integer in either order of decorators', () => {
  const { schema } = echo(dto({ a: [is.IsInt(), is.Max(5)], b: [is.Max(5), is.IsInt()] }));
  expect([schema.properties.a.type, schema.properties.b.type]).toEqual(['integer', 'integer']);
});

it('keeps two classes of one name apart, recursive ones too', async () => {
  const node = (rule) => {
    const type = dto(
      { value: [rule], next: [is.IsOptional(), is.ValidateNested(), Type(() => type)] },
      'Node',
    );
    return type;
  };
  const { call } = echo(dto({ a: nested(node(is.IsString())), b: nested(node(is.IsBoolean())) }));
  const list = (value, last = value) => ({ value, next: { value: last } });
  expect(await call({ a: list('x'), b: list(true) })).toSucceed();
  expect(await call({ a: list('x'), b: list(true, 'x') })).toRejectArgument('b/next/value');
});

it('runs custom and async validators, and stays synchronous without them', async () => {
  const rule = (validate) =>
    is.ValidateBy({ name: 'own', validator: { validate, defaultMessage: () => 'unknown id' } });
  const slow = echo(dto({ id: [rule(async (id) => id === 'a')] }));
  expect(await slow.call({ id: 'b' })).toFailWith('invalid_arguments', 'unknown id');
  expect(await slow.call({ id: 'a' })).toSucceed();
  expect(() => slow.registry.get('echo').callSync({ id: 'a' })).toThrow(/callSync cannot/);
  const quick = echo(dto({ id: [rule((id) => id === 'a')] })).registry.get('echo');
  expect(quick.callSync({ id: 'a' }).ok).toBe(true);
  expect(() => quick.callSync({ id: 'b' })).toThrow('unknown id');
});

it('applies @Transform, and speaks of fields by their exposed names', async () => {
  const tags = [Transform(({ value }) => value.split(',')), is.IsArray()];
  const { call } = echo(dto({ tags, userId: [Expose({ name: 'user_id' }), is.Min(1)] }));
  expect(await call({ tags: 'a,b', user_id: 1 })).toSucceedWith({ tags: ['a', 'b'], userId: 1 });
  expect(await call({ tags: 'a', user_id: 0 })).toRejectArgument('user_id');
});

it('never lets @Type(() => Boolean) turn "false" into true', async () => {
  const { call } = echo(dto({ force: [is.IsDefined(), Type(() => Boolean)] }));
  expect(await call({ force: 'false' })).toSucceedWith({ force: false });
  expect(await call({ force: 'no' })).toRejectArgument('force');
});

it.each([
  ['@ValidateIf', (when) => [is.ValidateIf(when), is.IsString()]],
  ['validateIf', (when) => [is.IsString({ validateIf: when })]],
])('requires a field only when %s says so', async (_, rules) => {
  const { call } = echo(dto({ post: [is.IsBoolean()], address: rules(({ post }) => post) }));
  expect(await call({ post: false })).toSucceed();
  expect(await call({ post: true })).toRejectArgument('address');
});

it('passes null on where a condition lets it through', async () => {
  const isGiven = (_, value) => value !== null && value !== undefined;
  const { call } = echo(dto({ note: [is.ValidateIf(isGiven), is.IsString()] }));
  expect(await call({ note: null })).toSucceedWith({ note: null });
  expect(await call({ note: 5 })).toRejectArgument('note');
});

it('builds the subtype that a discriminator names', async () => {
  const [Card, Cash] = [dto({ number: [is.IsString()] }), dto({ cents: [is.Min(1)] })];
  const subTypes = [
    { name: 'card', value: Card },
    { name: 'cash', value: Cash },
  ];
  const { call } = echo(
    dto({ pay: nested(Object, { discriminator: { property: 'kind', subTypes } }) }),
  );
  const result = await call({ pay: { kind: 'cash', cents: 5 } });
  expect(result.origin.pay).toBeInstanceOf(Cash);
  expect(result.meta.arguments.pay.kind).toBe('cash');
  expect(await call({ pay: { kind: 'cash', cents: 0 } })).toRejectArgument('pay/cents');
  expect(await call({ pay: { kind: 'gold' } })).toRejectArgument('pay');
});

it('passes free-form data on whole, however many keys it has', async () => {
  const { call } = echo(dto({ data: [is.IsObject()] }));
  const odd = '{"data":{"constructor":1,"toString":2,"__proto__":{"a":3}}}';
  expect((await call(odd)).resultForLlm).toBe(odd);
  const data = Object.fromEntries(Array.from({ length: 300_000 }, (_, n) => [`k${n}`, 0]));
  expect(Object.keys((await call({ data })).origin.data)).toHaveLength(300_000);
});

class NeedsArguments {
  @is.IsString() city;
  constructor({ city }) {
    this.city = city;
  }
}

it.each([
  [/no class-validator decorators/, class Bare {}],
  [/Add @Type\(\(\) => Class\)/, dto({ line: [is.ValidateNested()] })],
  [/Add @ValidateNested/, dto({ line: [is.IsObject(), Type(() => Line)] })],
  [/Add @Type\(\(\) => Date\)/, dto({ at: [is.IsDate()] })],
  [/cannot be built without arguments/, NeedsArguments],
])('refuses at load: %s', (message, params) => {
  const error = definitionError(() => echo(params));
  expect(error).toMatchObject({ code: 'invalid_schema', message: expect.stringMatching(message) });
});

describe('a @Type that chooses its class', () => {
  const Card = dto({ last4: [is.IsString()] }, 'Card');
  const Bank = dto({ iban: [is.IsString()] }, 'Bank');
  const paying = (choose) =>
    dto({ by: [is.IsString()], details: [is.ValidateNested(), Type(choose)] });
  const Payment = paying(({ object }) => (object.by === 'card' ? Card : Bank));

  it('builds and validates the class that it chooses', async () => {
    const { call, registry } = echo(Payment);
    const card = await call({ by: 'card', details: { last4: '4242' } });
    expect(card.origin.details).toEqual(Object.assign(new Card(), { last4: '4242' }));
    expect(card.origin.details).toBeInstanceOf(Card);
    const bank = await call({ by: 'bank', details: { last4: '4242' } });
    expect(bank.error.issues).toMatchObject([{ path: '/details/iban' }]);
    expect(checkTools(registry).findings).toContainEqual(
      expect.objectContaining({ code: 'field_untyped', path: '/properties/details' }),
    );
  });

  it('is told from one that only names its parameter', () => {
    const { schema } = echo(paying((_type) => Bank));
    expect(schema.properties.details.required).toEqual(['iban']);
  });

  it('is refused as returns, which would drop the fields of the other classes', () => {
    const load = () => loadTool(tool('find', () => {}, { returns: Payment }));
    expect(definitionError(load).message).toMatch(/Dto.details chooses its class.*discriminator/);
  });
});
