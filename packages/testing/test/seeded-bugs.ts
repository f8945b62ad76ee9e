import 'reflect-metadata';
import { Type } from '@sinclair/typebox';
import { Type as As } from 'class-transformer';
import {
  IsArray,
  IsDateString,
  IsEmail,
  IsIn,
  IsInt,
  IsOptional,
  IsPhoneNumber,
  IsString,
  Max,
  MaxLength,
  Min,
  ValidateNested,
} from 'class-validator';
import { z } from 'zod';

const SPEEDS = ['slow', 'usual', 'fast', 'same_day', 'pigeon'] as const;

class Line {
  @IsString() @MaxLength(40) title: string;
  @IsInt() @Min(0) @Max(9999) count: number;
}

class Order {
  @IsEmail() email: string;
  @IsPhoneNumber() phone: string;
  @IsDateString() due: string;
  @IsArray() @ValidateNested({ each: true }) @As(() => Line) lines: Line[];
  @IsIn(SPEEDS) speed: string;
  @IsOptional() @IsString() note?: string;
}

/** One order, as each library would have it. */
export const ORDERS = {
  DTO: Order,
  Zod: z.object({
    email: z.email(),
    phone: z.e164(),
    due: z.iso.date(),
    lines: z.array(z.object({ title: z.string().max(40), count: z.int().min(0).max(9999) })),
    speed: z.enum(SPEEDS),
    note: z.string().optional(),
  }),
  TypeBox: Type.Object({
    email: Type.String({ format: 'email' }),
    phone: Type.String({ pattern: '^\\+\\d{7,15}$' }),
    due: Type.String({ format: 'date' }),
    lines: Type.Array(
      Type.Object({
        title: Type.String({ maxLength: 40 }),
        count: Type.Integer({ minimum: 0, maximum: 9999 }),
      }),
    ),
    speed: Type.Union(SPEEDS.map((speed) => Type.Literal(speed))),
    note: Type.Optional(Type.String()),
  }),
};

/** Code with a bug, and what the smallest arguments that show it must hold. */
export const BUGS: Record<string, [(order: Order) => unknown, object]> = {
  'an empty list': [
    ({ lines }) => lines.map(({ count }) => count).reduce((a, b) => a + b),
    { lines: [] },
  ],
  'a zero': [
    ({ lines }) => lines.map(({ count }) => String(100n / BigInt(count))),
    { lines: [{ title: '', count: 0 }] },
  ],
  'an absent optional field': [({ note }) => note.trim(), { lines: [] }],
  'an emoji': [
    ({ lines }) => lines.map(({ title }) => encodeURIComponent(title[0])),
    { lines: [{ title: '😀', count: 0 }] },
  ],
  'the last enum value': [
    ({ speed }) => ({ slow: 9, usual: 3, fast: 1, same_day: 0 })[speed].toFixed(),
    { speed: 'pigeon', lines: [] },
  ],
};
