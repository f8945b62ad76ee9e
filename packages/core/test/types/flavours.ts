import { Type as Sinclair } from '@sinclair/typebox';
import type { Type as Modern } from 'typebox' with { 'resolution-mode': 'import' };
import type { type as ark } from 'arktype' with { 'resolution-mode': 'import' };
import { z } from 'zod';

declare const Type: typeof Modern;
declare const type: typeof ark;

export interface Trip {
  city: string;
  days?: number | undefined;
}

export const sinclair = Sinclair.Object({
  city: Sinclair.String(),
  days: Sinclair.Optional(Sinclair.Number()),
});
export const typebox = Type.Object({ city: Type.String(), days: Type.Optional(Type.Number()) });
export const zod = z.object({ city: z.string(), days: z.number().optional() });
export const arktype = type({ city: 'string', 'days?': 'number' });
export const json = {
  type: 'object',
  properties: { city: { type: 'string' }, days: { type: 'number' } },
  required: ['city'],
} as const;
export class Dto {
  city!: string;
  days?: number;
}

export const pair = Type.Tuple([Type.String(), Type.Number()]);
export const dates = {
  typebox: Type.Decode(Type.String(), (text) => new Date(text)),
  sinclair: Sinclair.Transform(Sinclair.String())
    .Decode((text) => new Date(text))
    .Encode(String),
  zod: z.string().transform((text) => new Date(text)),
};

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;

/** Compiles only if `value` has the type `Expected`, and not `any`. */
export declare function typeOf<Actual>(value: Actual): {
  is<Expected>(...mismatch: Same<Actual, Expected> extends true ? [] : [never]): void;
};
