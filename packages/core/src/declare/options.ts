import { unknownOptions } from '../support/options';
import { preview } from '../support/text';
import { ToolDefinitionError } from '../types/errors';
import type { Retention } from '../types/tool';
import type { FieldOf } from './args';
import { checkName } from './names';

/**
 * What `Tool` and `defineTool` are told of a tool.
 *
 * `params` is checked when the tool is registered, and compiled at its first call.
 *
 * - TypeBox and JSON Schema (draft-04 to 2020-12, with OpenAPI's `nullable`) are validated by Ajv.
 *   It checks the formats of `ajv-formats` and ignores others, those in TypeBox's own registry
 *   included. TypeBox's synchronous refinements, codecs and transforms apply.
 * - Their defaults are filled in after validation, into a copy. An invalid default is skipped, and
 *   only the matching branch of a union gives any. If the defaults together would make the
 *   arguments invalid, none is used.
 * - `z.coerce` gets only what it reads truly, such as `"5"` for a number or `5` for a string. What
 *   it would make a value up for, such as `null`, `""` for a number or `"false"` for a boolean, is
 *   mended or refused. Under `z.preprocess`, your function decides.
 * - In an ES module, the descriptions of Zod Mini before 4.1.13 are not seen.
 * - A schema with `properties` and no `type` counts as an object. With a tuple, the context comes
 *   before any rest items. With no `params`, or with `type: 'null'`, the model sends `{}` and any
 *   field is refused.
 * - One object may declare 20,000 fields, one union, intersection or tuple 20,000 parts, and one
 *   `enum` 250,000 values. A wider schema is refused with `invalid_schema`.
 *
 * `returns` is applied to each result.
 *
 * - Undeclared fields are left out at any depth. An object keeps them all if its schema names none,
 *   or asks for more, as `additionalProperties: true` and `z.looseObject` do.
 * - A mismatch is `invalid_return`. The model is told that the tool ran and where the fault is, but
 *   not the value. Nothing is mended, no default is filled in, and `Retry` does not repeat the
 *   call.
 * - A generator's last value is checked. So is the `origin` of a `toolReturn`, whose own
 *   `resultForLlm` is sent as written. What an interceptor gives in its place is not refused.
 * - `loadTool` and `callTool` type `origin` for a `defineTool`. A decorator cannot change a class's
 *   type, so there it is `unknown`.
 * - For an enum or a tuple, give a method the return type `Args<typeof Schema>`. On TypeScript 5.4,
 *   a `run` that gives a bare literal needs `as const`.
 */
export interface ToolOptions<
  Params = unknown,
  Bind = readonly string[] | undefined,
  Returns = object | undefined,
> {
  /**
   * By default, the class or method name in snake case. It must match
   * `^[A-Za-z_][A-Za-z0-9_.:-]{0,127}$`. `register` warns of a default that looks minified.
   */
  name?: string;
  /** What the model reads to decide whether to call the tool. */
  description: string;
  /** For your own use. No model sees it. */
  version?: string;
  /** A TypeBox schema, a DTO class, JSON Schema, or a Standard Schema such as Zod's. */
  params?: Params;
  /** A schema of the result, of any kind that `params` takes. Only its fields reach the model. */
  returns?: Returns;
  /** Passes these fields as positional parameters instead of one object. */
  bind?: Bind;
  /** Labels that filters can pick the tool by. */
  tags?: readonly string[];
  /** Overrides the registry's setting, either way. */
  thinkAugment?: boolean;
  /** Running it twice does no harm, so a call with an unknown outcome may be repeated. */
  idempotent?: boolean;
}

/** What `@EndsRun`, `@External` and `@Retain` say, for a tool that has no decorators. */
export interface RunOptions {
  /** A successful call ends its chain, with the result as the chain's answer. */
  endsRun?: boolean | undefined;
  /** The application, the user or a browser answers it, so a call pauses the run. */
  external?: boolean | undefined;
  /** For how many thinks a result stays whole when room is short, or `'always'` to go last. */
  retain?: Retention | undefined;
}

export type BindOf<Params> = readonly FieldOf<Params>[] | undefined;

const isString = (value: unknown) => typeof value === 'string';
const isBoolean = (value: unknown) => typeof value === 'boolean';
const isStrings = (value: unknown) => Array.isArray(value) && value.every(isString);

export type OptionRules = Record<string, [expected: string, holds: (value: unknown) => boolean]>;

export const TOOL_OPTION_RULES: OptionRules = {
  name: ['anything', () => true],
  params: ['anything', () => true],
  returns: ['anything', () => true],
  description: ['a string', isString],
  version: ['a string', isString],
  bind: ['a list of field names', isStrings],
  tags: ['a list of strings', isStrings],
  thinkAugment: ['true or false', isBoolean],
  idempotent: ['true or false', isBoolean],
};

export const isRetention = (value: unknown) =>
  value === 'always' || (Number.isSafeInteger(value) && (value as number) >= 1);

export const RETENTION = `a whole number of thinks, 1 or more, or 'always'`;

export const RUN_OPTION_RULES: OptionRules = {
  endsRun: ['true or false', isBoolean],
  external: ['true or false', isBoolean],
  retain: [RETENTION, isRetention],
};

/** Checks each option alone. How they combine is checked at load. */
export function checkToolOptions(options: unknown, owner: string, rules = TOOL_OPTION_RULES): void {
  if (typeof options !== 'object' || options === null) {
    throw invalidOption(owner, `a tool needs options. Pass { description: '…' }`);
  }
  const known = Object.keys(rules);
  const [unknown] = unknownOptions(options, known);
  if (unknown !== undefined) {
    const fix = `Use one of ${known.join(', ')}`;
    throw invalidOption(owner, `"${unknown}" is not an option of a tool. ${fix}`);
  }
  for (const [key, value] of Object.entries(options)) {
    const rule = rules[key];
    if (rule && value !== undefined && !rule[1](value)) {
      throw invalidOption(owner, `${key} is ${preview(value)}. Make it ${rule[0]}`);
    }
  }
  const { name } = options as ToolOptions;
  if (name !== undefined) checkName(name, owner);
}

export function invalidOption(owner: string, problem: string): ToolDefinitionError {
  return new ToolDefinitionError('invalid_option', `${owner}: ${problem}.`);
}
