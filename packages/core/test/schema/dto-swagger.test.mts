import * as api from '@nestjs/swagger';
import { Exclude, Expose, Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import { checkTools, Describe } from 'toolwright';
import { echo } from '../support';
import { dto, typed } from './dto-support';

const { ApiProperty, ApiPropertyOptional } = api;
const field = (...decorators) => echo(dto({ x: decorators }));
const findingsOf = ({ registry }) => checkTools(registry, { formats: ['mcp'] }).findings;
const Address = dto({ city: [ApiProperty({ description: 'City.' }), is.IsString()] }, 'Address');
const address = {
  type: 'object',
  properties: { city: { type: 'string', description: 'City.' } },
  required: ['city'],
  additionalProperties: false,
};
const listOf = (items) => ({ type: 'array', items });

it.each([
  [
    { type: 'string', description: 'Title.', examples: ['Dune'], maxLength: 9 },
    [ApiProperty({ description: 'Title.', example: 'Dune', maxLength: 9 }), is.IsString()],
  ],
  [
    { type: 'string', description: 'Ours.' },
    [ApiProperty({ description: 'Theirs.' }), Describe('Ours.'), is.IsString()],
  ],
  [
    { type: 'string', enum: ['a', 'b'] },
    [ApiProperty({ enum: { A: 'a', B: 'b' } }), is.IsString()],
  ],
  [
    listOf({ type: 'string', enum: ['a'] }),
    [ApiProperty({ enum: ['a'], isArray: true }), is.IsArray()],
  ],
  [listOf({ type: 'number' }), [typed(Array), ApiProperty({ type: [Number] }), is.IsArray()]],
  [listOf(address), [ApiProperty({ type: () => [Address] }), is.IsArray()]],
  [listOf(address), [typed(Array), is.ValidateNested(), Type(() => Address)]],
  [address, [ApiProperty({ type: () => Address }), is.IsObject()]],
  [{ type: 'integer', minimum: 1 }, [ApiProperty({ type: 'integer', minimum: 1 }), is.IsNumber()]],
  [{ type: 'string' }, [typed(String), is.IsNotEmpty()]],
  [{ type: 'string', format: 'date-time' }, [typed(Date), is.IsDefined()]],
  [{ type: 'string' }, [ApiProperty({ type: Number, minimum: 1 }), is.IsString()]],
  [{ type: 'string' }, [ApiProperty({ nullable: true }), is.IsString()]],
  [
    { anyOf: [{ type: 'string' }, { type: 'number' }] },
    [ApiProperty({ oneOf: [{ type: 'string' }, { type: 'number' }] }), is.IsDefined()],
  ],
  [{ type: 'object' }, [ApiProperty({ type: class Entity {} }), is.IsObject()]],
  [{ type: 'string' }, [ApiProperty({ type: 'file', pattern: 7 }), is.IsString()]],
])('advertises %j', (expected, decorators) => {
  expect(field(...decorators).schema.properties.x).toEqual(expected);
});

it('holds a call to a type that only TypeScript states', async () => {
  const { call } = field(typed(Number), is.IsNotEmpty());
  expect(await call({ x: '5' })).toSucceedWith({ x: 5 });
  expect(await call({ x: [] })).toRejectArgument('x');
});

it('gives a nullable field its null, and mends it away in any other', async () => {
  const nullable = () => [ApiPropertyOptional({ nullable: true }), is.IsOptional()];
  const { call, schema } = echo(
    dto({
      note: [...nullable(), is.IsString()],
      home: [...nullable(), is.ValidateNested(), Type(() => Address)],
      other: [ApiPropertyOptional(), is.IsOptional(), is.IsString()],
    }),
  );
  expect(schema.properties.note.type).toEqual(['string', 'null']);
  const { origin } = await call({ note: null, home: null, other: null });
  expect({ ...origin }).toStrictEqual({ note: null, home: null });
});

it('takes a field that only Swagger describes, unless it is read-only', async () => {
  const { call, schema } = echo(
    dto({
      kind: [ApiProperty({ enum: ['a'] })],
      page: [ApiProperty({ type: Number, required: false }), is.Allow()],
      id: [ApiProperty({ type: Number, readOnly: true })],
    }),
  );
  expect(schema.required).toEqual(['kind']);
  expect(await call({ kind: 'a' })).toSucceedWith({ kind: 'a' });
  expect(await call({ kind: 'b' })).toRejectArgument('kind');
  expect(await call({ kind: 'a', id: 1 })).toRejectArgument('id');
});

it('describes a class that refers to itself only in Swagger', async () => {
  const Tree = dto({ n: [is.IsInt()], up: [ApiPropertyOptional({ type: () => Tree })] }, 'Tree');
  const { call, schema } = echo(Tree);
  expect(schema.properties.up.properties.up.$ref).toBe('#/$defs/Tree_1');
  expect(await call({ n: 1, up: { n: 2 } })).toSucceed();
});

it('does not show hidden or excluded fields, and treats them as the application does', async () => {
  const optional = [is.IsOptional(), is.IsString()];
  const { call, schema } = echo(
    dto({
      name: [is.IsString()],
      trace: [api.ApiHideProperty(), ...optional],
      role: [Exclude(), ...optional],
      password: [Exclude({ toPlainOnly: true }), ...optional],
    }),
  );
  expect(Object.keys(schema.properties)).toEqual(['name', 'password']);
  const { origin } = await call({ name: 'a', trace: 't', role: 'admin' });
  expect({ ...origin }).toEqual({ name: 'a', trace: 't' });
  expect(await call({ name: 'a', typo: 1 })).toFailWith('invalid_arguments', 'are name, password)');
});

it('gives null to a field that only Swagger describes, only if it is nullable', async () => {
  const send = (options) => field(ApiProperty({ enum: ['a'], ...options })).call({ x: null });
  expect(await send({})).toRejectArgument('x');
  expect(await send({ required: false })).toSucceedWith({});
  expect(await send({ nullable: true })).toSucceedWith({ x: null });
});

it('shows only what an excluded class exposes', () => {
  const Closed = dto({ a: [Expose(), is.IsInt()], b: [is.IsOptional(), is.IsInt()] });
  Exclude()(Closed);
  expect(Object.keys(echo(Closed).schema.properties)).toEqual(['a']);
});

describe("the compiler plugin's metadata, and mapped types", () => {
  class Book {
    @is.IsNotEmpty() title;
    @is.IsOptional() @is.IsArray() tags;
    @is.IsOptional() @Transform(({ value }) => value * 100) @is.IsInt() price;
    @is.IsOptional() @is.IsString() hidden;

    static _OPENAPI_METADATA_FACTORY() {
      return {
        title: { required: true, type: () => String, description: 'From a comment.' },
        tags: { required: false, enum: { New: 'new' }, isArray: true },
        price: { required: false, type: () => Number },
      };
    }
  }
  const properties = {
    title: { type: 'string', description: 'From a comment.' },
    tags: listOf({ type: 'string', enum: ['new'] }),
    price: { type: 'integer' },
  };
  const { title, tags, price } = properties;

  it.each([
    ['the class', Book, properties, ['title']],
    ['PartialType', api.PartialType(Book), properties, []],
    ['PickType', api.PickType(Book, ['title', 'price']), { title, price }, ['title']],
    ['OmitType', api.OmitType(Book, ['title']), { tags, price }, []],
  ])('reads %s', async (_, Base, expected, required) => {
    const tool = echo(class extends Base {});
    expect(tool.schema.properties).toEqual(expected);
    expect(tool.schema.required).toEqual(required);
    expect(findingsOf(tool)).toEqual([]);
    const args = { price: 5, ...(required.length > 0 && { title: 'a' }) };
    expect((await tool.call(args)).origin.price).toBe(500);
  });
});

describe('a @Transform that reads text', () => {
  const split = () => [Transform(({ value }) => value.split(',')), is.IsArray()];
  const isYes = () => [Transform(({ value }) => value === 'yes'), is.IsBoolean()];

  it('is advertised by what Swagger says it takes, and held to that', async () => {
    const list = field(typed(Array), ApiProperty({ type: String }), ...split());
    const flag = field(typed(Boolean), ApiProperty({ enum: ['yes', 'no'] }), ...isYes());
    expect(list.schema.properties.x).toEqual({ type: 'string' });
    expect(flag.schema.properties.x).toEqual({ type: 'string', enum: ['yes', 'no'] });
    expect([...findingsOf(list), ...findingsOf(flag)]).toEqual([]);
    expect(await list.call({ x: 'a,b' })).toSucceedWith({ x: ['a', 'b'] });
    expect(await list.call({ x: ['a'] })).toFailWith('invalid_arguments', '/x: expected string');
    expect(await flag.call({ x: true })).toFailWith('invalid_arguments', '/x: expected string');
  });

  it('still takes its own output, if it was written to', async () => {
    const either = Transform(({ value }) => (Array.isArray(value) ? value : value.split(',')));
    const { call } = field(ApiProperty({ type: String }), either, is.IsArray());
    expect(await call({ x: ['a'] })).toSucceedWith({ x: ['a'] });
  });
});

it.each([
  ['field_untyped', [is.IsNotEmpty()]],
  ['field_untyped', [typed(Object), is.Allow()]],
  ['field_untyped', [typed(Array), is.IsArray()]],
  ['transform_input_unknown', [Transform(({ value }) => value), is.IsString()]],
  [
    'transform_input_unknown',
    [typed(Boolean), ApiProperty(), Transform(({ value }) => value === 'true'), is.IsBoolean()],
  ],
])('warns with %s', (code, decorators) => {
  const inner = dto({ x: decorators }, 'Inner');
  expect(
    findingsOf(
      field(
        is.ValidateNested(),
        Type(() => inner),
      ),
    ),
  ).toEqual([
    expect.objectContaining({
      code,
      severity: 'warning',
      path: '/properties/x/properties/x',
      message: expect.stringContaining('Inner.x'),
    }),
  ]);
});

it('warns of an optional field that the OpenAPI document leaves out', () => {
  const tool = echo(dto({ a: [ApiProperty(), is.IsInt()], b: [is.IsOptional(), is.IsInt()] }));
  expect(findingsOf(tool)).toMatchObject([{ code: 'field_undocumented', path: '/properties/b' }]);
});
