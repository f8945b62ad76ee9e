import { unknownOptions } from '../support/options';
import { preview } from '../support/text';
import { ToolDefinitionError } from '../types/errors';
import type { Retention } from '../types/tool';
import type { FieldOf } from './args';
import { checkName } from './names';

export interface ToolOptions<
  Params = unknown,
  Bind = readonly string[] | undefined,
  Returns = object | undefined,
> {
  /** By default, the class or method name in snake case. */
  name?: string;
  /** What the model reads to decide whether to call the tool. */
  description: string;
  version?: string;
  /** A TypeBox schema, a DTO class, JSON Schema, or a Standard Schema such as Zod's. */
  params?: Params;
  /** A schema of the result, of any kind that `params` takes. Only its fields reach the model. */
  returns?: Returns;
  /** Passes these fields as positional parameters instead of one object. */
  bind?: Bind;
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
