import { ApiProperty } from '@nestjs/swagger';
import { Transform, Type } from 'class-transformer';
import * as is from 'class-validator';
import { echo } from '../support';
import { dto } from './dto-support';

const field = (change, ...decorators) =>
  echo(dto({ x: [Transform(({ value }) => change(value)), is.IsOptional(), ...decorators] }));
const ofText = (read, otherwise) => (x) => (typeof x === 'string' ? read(x) : otherwise);
const numbers = (text) => text.split(',').map(Number);
const flag = [ApiProperty({ type: Boolean }), is.IsBoolean()];
const list = [ApiProperty({ type: [Number] }), is.IsInt({ each: true })];

it.each([
  [ofText((x) => x === 'true', undefined), flag, true, 'true'],
  [ofText((x) => x === 'true', undefined), flag, false, 'false'],
  [(x) => x === '1', flag, true, '1'],
  [(x) => x !== 'false', flag, false, 'false'],
  [ofText(numbers, []), list, [1, 2], '1,2'],
  [ofText(numbers, undefined), list, [7], '7'],
  [ofText(JSON.parse, []), list, [1, 2], '[1,2]'],
  [ofText(JSON.parse, {}), [is.IsObject()], { a: 1 }, '{"a":1}'],
  [ofText(Number, undefined), [is.IsInt()], 5, '5'],
])('refuses a value that would be lost, and names its text: %#', async (change, rules, x, text) => {
  const { call } = field(change, ...rules);
  expect(await call({ x })).toFailWith('invalid_arguments', `the string ${JSON.stringify(text)}`);
  expect(await call({ x: text })).toSucceedWith({ x });
});

it.each([
  [(x) => x === 'true', flag, { enum: ['true', 'false'] }],
  [(x) => x === '1', flag, { enum: ['1', '0'] }],
  [numbers, list, { description: 'A comma-separated list (each item: integer).' }],
])('advertises the text that it accepts: %#', (change, rules, keywords) => {
  expect(field(change, ...rules).schema.properties.x).toEqual({ type: 'string', ...keywords });
});

it.each([
  [(x) => !x, flag, false, true],
  [() => false, flag, true, false],
  [(x) => x === true || x === 'true', flag, true, true],
  [(x) => x === 'true', [Type(() => String), is.IsBoolean()], true, true],
  [(x) => x.filter((n) => n > 5), list, [1, 2], []],
  [(x) => (Array.isArray(x) ? x : x.split(',')).filter(Boolean), list, [0], []],
  [(x) => Math.floor(x), [is.IsInt()], 0.5, 0],
])('leaves a deliberate transform alone: %#', async (change, rules, sent, x) => {
  const { call, schema } = field(change, ...rules);
  expect(await call({ x: sent })).toSucceedWith({ x });
  expect(schema.properties.x.type).not.toBe('string');
});
