import { ValidationPipe } from '@nestjs/common';
import { ApiProperty, IntersectionType, OmitType, PartialType, PickType } from '@nestjs/swagger';
import { Exclude, Expose, Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import fc from 'fast-check';
import { echo, fuzzing } from '../support';
import { dto, typed } from './dto-support';

const change = (transform) => Transform(({ value, obj }) => transform(value, obj));
const each = { each: true };
const Point = dto({ x: [is.IsInt(), change((x) => x * 2)], y: [is.IsOptional(), is.IsString()] });
const Tree = dto({ kids: [is.IsOptional(), is.ValidateNested(each), Type(() => Tree)] });
const Named = dto({ name: [is.IsString()] });
const subTypes = [
  { name: 'point', value: Point },
  { name: 'named', value: Named },
];
const union = (options) =>
  Type(() => Object, { discriminator: { property: 'kind', subTypes }, ...options });
const points = [{ x: 1 }, { x: 2, y: 'a' }];
const tagged = [
  { kind: 'point', x: 1 },
  { kind: 'named', name: 'a' },
];

/** A field's decorators, and values that suit them. */
const KINDS = [
  [[is.IsString()], ['', ' a ']],
  [
    [is.IsInt(), is.Min(0)],
    [0, 7],
  ],
  [[is.IsBoolean()], [true, false]],
  [[is.IsEmail(), is.MaxLength(20)], ['a@example.com']],
  [[is.IsEnum({ A: 0, B: 1, 0: 'A', 1: 'B' })], [0, 1]],
  [[is.IsIn(['a', 1])], ['a', 1]],
  [[typed(String), is.IsNotEmpty()], ['a']],
  [[is.Allow()], [{ a: [1] }, 5]],
  [[ApiProperty({ type: Number })], [5]],
  [[is.IsObject()], [{}, { a: { b: [1, null] } }]],
  [[is.IsObject(), Type(() => Object)], [{ a: { b: 1 } }]],
  [
    [is.IsDate(), Type(() => Date)],
    ['2026-01-02', '2026-01-02T03:04:05Z'],
  ],
  [[is.IsDate(each), Type(() => Date)], [['2026-01-02']]],
  [[is.IsDateString()], ['2026-01-02']],
  [
    [is.IsNumber(), Type(() => Number)],
    [1.5, '2'],
  ],
  [
    [is.IsString(), Type(() => String)],
    ['a', 5],
  ],
  [
    [is.IsBoolean(), Type(() => Boolean)],
    [true, 'false'],
  ],
  [[typed(Number), is.IsDefined(), Type()], [3]],
  [
    [is.IsArray(), is.ArrayUnique(), is.ArrayMaxSize(3)],
    [[], [1, '1', {}]],
  ],
  [[is.IsString(each)], [['a', 'b']]],
  [[is.IsString(), change((text) => text.trim())], [' a ']],
  [
    [is.IsInt(), change((n) => n * 100), change((n) => n + 1)],
    [5, '5'],
  ],
  [[is.IsInt(), change((n) => n ?? 10)], [5]],
  [
    [is.IsBoolean(), change((flag) => flag === 'true')],
    ['true', 'no', true],
  ],
  [[is.IsArray(), ApiProperty({ type: String }), change((text) => text.split(','))], ['a,b']],
  [[is.IsString(), change((_, all) => JSON.stringify(all))], ['a']],
  [[is.IsObject(), change((text) => JSON.parse(text))], ['{"a":1}']],
  [[is.IsString(), Transform(() => 'out', { toPlainOnly: true })], ['a']],
  [[is.ValidateBy({ name: 'slow', validator: { validate: async (n) => n === 5 } })], [5]],
  [[is.ValidateNested(), Type(() => Point)], points],
  [[is.ValidateNested(), Type(() => Tree)], [{ kids: [{ kids: [] }, {}] }]],
  [[is.ValidateNested(each), Type(() => Point)], [points]],
  [[typed(Array), is.ValidateNested(), Type(() => Point)], [points]],
  [[typed(Set), is.ValidateNested(each), Type(() => Point)], [points]],
  [[typed(Set), is.IsInt(each), Type(() => Number)], [[1, 1, 2]]],
  [[typed(Set), is.IsObject(each), Type(() => Object)], [[{ a: 1 }]]],
  [[typed(Map), is.ValidateNested(each), Type(() => Point)], [{ p: points[0], x: points[1] }]],
  [[typed(Map), is.IsString(each), Type(() => String)], [{ a: 'b' }]],
  [[typed(Map), is.IsDefined(), Type(() => Object)], [{ a: { b: 1 } }]],
  [[is.IsDefined(), Type(() => Map)], [{ a: { b: 1 } }]],
  [[is.ValidateNested(), union()], tagged],
  [[is.ValidateNested(each), union({ keepDiscriminatorProperty: true })], [tagged]],
];

const PRESENCE = [
  [],
  [is.IsOptional()],
  [is.IsOptional(), ApiProperty({ nullable: true })],
  [is.ValidateIf((_, value) => value !== undefined)],
  [is.IsOptional(), Exclude()],
  [is.IsOptional(), Expose()],
  [Expose()],
];
const SHAPES = [
  (type) => type,
  (type) => class extends type {},
  (type) => PartialType(type),
  (type) => PartialType(type, { skipNullProperties: false }),
  (type) => PickType(type, ['f0', 'f1', 'f2']),
  (type) => OmitType(type, ['other']),
  (type) => IntersectionType(type, PartialType(Named)),
];
const ABSENT = Symbol('absent');
const ODD = [ABSENT, ABSENT, null, 0, '5', 'true', false, [], [null], {}, [[{ x: 1 }]], { x: '1' }];

const index = (list) => fc.nat(list.length - 1);
const fields = fc.array(
  fc.record({
    kind: index(KINDS),
    presence: index(PRESENCE),
    isRenamed: fc.nat(5).map((n) => n === 0),
    hasInitial: fc.nat(3).map((n) => n === 0),
  }),
  { minLength: 1, maxLength: 3 },
);
const inputs = fc.array(fc.array(fc.nat(999), { minLength: 3, maxLength: 3 }), {
  minLength: 8,
  maxLength: 8,
});

const keyOf = (field, n) => (field.isRenamed ? `json_${n}` : `f${n}`);

function classOf(chosen) {
  class Initial {
    constructor() {
      for (const [n, { hasInitial, kind, isRenamed, presence }] of chosen.entries()) {
        // The pipe unsets an exposed field and then refuses it, where we keep its initial value.
        const isLost = presence === 6 || (isRenamed && presence === 0);
        if (hasInitial && !isLost) this[`f${n}`] = structuredClone(KINDS[kind][1][0]);
      }
    }
  }
  const entries = chosen.map((field, n) => {
    const rename = field.isRenamed ? [Expose({ name: keyOf(field, n) })] : [];
    return [`f${n}`, [...KINDS[field.kind][0], ...PRESENCE[field.presence], ...rename]];
  });
  return dto(Object.fromEntries(entries), 'Generated', Initial);
}

function inputOf(chosen, picks) {
  const entries = chosen.map((field, n) => {
    const values = picks[n] % 3 === 0 ? ODD : KINDS[field.kind][1];
    return [keyOf(field, n), values[Math.floor(picks[n] / 3) % values.length]];
  });
  return JSON.stringify(Object.fromEntries(entries.filter(([, value]) => value !== ABSENT)));
}

it("gives a tool what Nest's ValidationPipe gives, for any input that it accepts", async () => {
  const pipe = new ValidationPipe({ transform: true });
  const acceptedKinds = new Set();
  const property = fc.asyncProperty(fields, index(SHAPES), inputs, async (chosen, shape, all) => {
    const metatype = SHAPES[shape](classOf(chosen));
    const { call } = echo(metatype);
    for (const picks of all) {
      const result = await call(inputOf(chosen, picks));
      if (!result.ok) {
        expect(result.error.code).toBe('invalid_arguments');
        continue;
      }
      // These are the arguments as sent, but for the listed repairs, such as a dropped null.
      const body = JSON.parse(JSON.stringify(result.meta.arguments));
      const expected = await pipe.transform(body, { type: 'body', metatype }).catch((error) => {
        // It runs an exposed field's @Transform on nothing, where we leave the field alone.
        const isUnset = (field, n) => !(keyOf(field, n) in body);
        if (/undefined/.test(error.message) && chosen.some(isUnset)) return result.origin;
        throw new Error(`The pipe refuses ${JSON.stringify(body)}`, { cause: error });
      });
      expect(result.origin).toStrictEqual(expected);
      for (const [n, field] of chosen.entries()) {
        if (keyOf(field, n) in result.meta.arguments) acceptedKinds.add(field.kind);
      }
    }
  });
  // class-validator walks every class that it knows for each object, so each run's are forgotten.
  const known = is.getMetadataStorage().validationMetadatas;
  const lasting = new Set(known.keys());
  property.afterEach(async () => {
    for (const type of known.keys()) if (!lasting.has(type)) known.delete(type);
  });
  await fc.assert(property, fuzzing(300));
  expect(KINDS.map((_, kind) => kind).filter((kind) => !acceptedKinds.has(kind))).toEqual([]);
});
