import type { ToolReturn } from '../types/tool-return';
import type { Args } from './args';

type Whole =
  string | number | boolean | bigint | null | undefined | Date | ReadonlyMap<unknown, unknown>;

/** What a value must have to be written as `Value` is: its fields, readonly or not, and no methods. */
export type Fields<Value> = unknown extends Value
  ? unknown
  : Value extends Whole
    ? Value
    : Value extends readonly (infer Item)[]
      ? Item[] extends Value
        ? readonly Fields<Item>[]
        : { readonly [Index in keyof Value]: Fields<Value[Index]> }
      : Value extends object
        ? { readonly [Key in keyof Value as DataKey<Value, Key>]: Fields<Value[Key]> }
        : Value;

type DataKey<Value, Key extends keyof Value> = 0 extends 1 & Value[Key]
  ? Key
  : Value[Key] extends (...args: never[]) => unknown
    ? never
    : Key;

/** A generator that returns nothing ends on a value that it yields, so each must then be right. */
type Values<Value> =
  | Generator<unknown, Value>
  | AsyncGenerator<unknown, Value>
  | Generator<Value, void>
  | { [Symbol.asyncIterator](): AsyncIterator<Value, void> }
  | { subscribe(observer: { next: (value: Value) => void }): unknown };

/** A `ToolReturn` is checked only when the tool runs. */
type Ready<Value> = Value | ToolReturn | Values<Value | ToolReturn>;

/** Each way in which `run` may give a value. `Promise` is named as its errors are the shorter. */
export type Returning<Value> = Ready<Value> | Promise<Ready<Value>> | PromiseLike<Ready<Value>>;

/** As `unknown`, which in a union would swallow the other members. */
type Anything = NonNullable<unknown> | null | undefined | void;

/**
 * What `run` may return under these `returns`. A `run` with no parameters is typed before they are
 * inferred. The first branch, never taken, makes their `const` keep its literals and tuples.
 */
export type RunResult<Returns> = [Returns] extends [never]
  ? NoInfer<Returns>
  : unknown extends OriginOf<Returns>
    ? Anything
    : Returning<Fields<Args<Returns>>>;

/** The type of `origin` under these `returns`. */
export type OriginOf<Returns> = [Returns] extends [undefined]
  ? unknown
  : object extends Returns
    ? unknown
    : Args<Returns>;

/**
 * `Result`, if it is right. The compiler names the wrong field of a plain value in one line, but
 * goes through every layer of a promise or a generator, so those are held to a sentence instead.
 */
export type Checked<Result, Returns> = [Result] extends [RunResult<Returns>]
  ? Result
  : [Result] extends [PromiseLike<unknown> | Generator | AsyncIterable<unknown>]
    ? CheckResult<() => unknown, Returns>
    : RunResult<Returns>;

/** `unknown` if `Run` gives what `returns` describes, else a type whose name explains the error. */
export type CheckResult<Run, Returns> = Run extends (...args: never) => RunResult<Returns>
  ? unknown
  : { 'run must give the result that returns describes': Args<Returns> };
