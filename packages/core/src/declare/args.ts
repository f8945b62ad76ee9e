import type { StaticDecode as SinclairDecode, TSchema as SinclairSchema } from '@sinclair/typebox';
import type { StaticDecode, TSchema } from 'typebox' with { 'resolution-mode': 'import' };
import type { ToolContext } from '../call/context';

/** The type of the value that `run` receives for these `params`. */
export type Args<Params> = Params extends { '~standard': { types?: infer Types } }
  ? NonNullable<Types> extends { output: infer Output }
    ? Output
    : unknown
  : Params extends abstract new (...args: never[]) => infer Dto
    ? Dto
    : Params extends SinclairSchema
      ? SinclairDecode<Params>
      : Params extends TSchema
        ? StaticDecode<Params>
        : unknown;

/** The fields that `bind` may name. */
export type FieldOf<Params> = unknown extends Args<Params> ? string : keyof Args<Params> & string;

type Bound<Value, Bind extends readonly string[], Unknown> = {
  -readonly [Index in keyof Bind]: Bind[Index] extends keyof Value ? Value[Bind[Index]] : Unknown;
};

type Spread<Value> = [Value] extends [null]
  ? []
  : [Value] extends [readonly [unknown, ...unknown[]] | readonly []]
    ? number extends Value['length']
      ? [Value[0]]
      : [...Required<Value>]
    : [Value];

/** Without `strictNullChecks`, `undefined` extends every type, and may be inferred as `any`. */
type IsBound<Bind> = [Bind] extends [undefined]
  ? false
  : Bind extends readonly string[]
    ? true
    : false;

/** The parameters of `run`, before the context. `Unknown` stands in where a schema has no type. */
export type RunParameters<Params, Bind, Unknown> = [Params] extends [undefined]
  ? []
  : IsBound<Bind> extends true
    ? Bound<Args<Params>, Extract<Bind, readonly string[]>, Unknown>
    : unknown extends Args<Params>
      ? [Unknown]
      : Spread<Args<Params>>;

/** Whether the types say too little to check: an untyped schema, or a tuple with a rest. */
type IsUnchecked<Params> = [Params] extends [undefined]
  ? false
  : unknown extends Args<Params>
    ? true
    : [Args<Params>] extends [readonly [unknown, ...unknown[]]]
      ? number extends Args<Params>['length']
        ? true
        : false
      : false;

/** `unknown` if `Run` takes what `params` gives, else a type whose name explains the error. */
export type CheckRun<Run, Params, Bind> =
  IsUnchecked<Params> extends true
    ? unknown
    : Run extends (...args: [...RunParameters<Params, Bind, never>, ToolContext<never>]) => unknown
      ? unknown
      : { 'run must take the arguments that params describes': RunParameters<Params, Bind, never> };
