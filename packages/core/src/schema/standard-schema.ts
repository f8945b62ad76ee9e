import { andThen, type MaybePromise } from '../support/maybe-async';
import { getOwn } from '../support/objects';
import { messageOf } from '../support/text';
import type { ToolIssue } from '../types/tool-return';
import { issueAt, issueWithoutValue, MAX_ISSUES } from './explain';
import { pointerTo, SchemaFault } from './json-schema';
import type { SchemaReading, Validator, Verdict } from './validator';
import { readZod } from './zod/read';

interface StandardIssue {
  message: string;
  /** Zod's. */
  code?: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

type Conversion = (options: { target: string }) => Record<string, unknown>;

/** The part of Standard Schema, and of Standard JSON Schema, that the SDK calls. */
export interface StandardSchema {
  '~standard': {
    vendor: string;
    validate(value: unknown): MaybePromise<{ value?: unknown; issues?: readonly StandardIssue[] }>;
    jsonSchema?: { input: Conversion; output?: Conversion };
  };
}

/** JSON Schema that Zod wrote carries a hidden `~standard`; once edited, only the JSON is true. */
export function isStandardSchema(params: object): params is StandardSchema {
  return '~standard' in params && !Object.hasOwn(params, '$schema');
}

export function readStandardSchema(params: StandardSchema): SchemaReading {
  const { vendor, jsonSchema } = params['~standard'];
  const validate = standardValidator(params);
  return converting(params, () => {
    if (vendor === 'zod') return readZod(params, validate);
    return jsonSchema && { schema: jsonSchema.input({ target: 'draft-2020-12' }), validate };
  });
}

/** Words the faults of a conversion to JSON Schema, which gives nothing if the library has none. */
export function converting<Read>(source: StandardSchema, convert: () => Read | undefined): Read {
  const { vendor } = source['~standard'];
  try {
    const read = convert();
    if (read) return read;
  } catch (error) {
    if (error instanceof SchemaFault) throw error;
    throw new SchemaFault(`it cannot be written as JSON Schema (${messageOf(error)})`);
  }
  throw new SchemaFault(
    `this ${vendor} schema gives no JSON Schema. Use a library that implements ` +
      `Standard JSON Schema, such as Zod or ArkType, or your library's adapter for it`,
  );
}

/** The library has the last word, so its refinements, defaults and transforms all apply. */
function standardValidator({ '~standard': standard }: StandardSchema): Validator {
  return (input) =>
    andThen(standard.validate(input), ({ value, issues }): Verdict => {
      if (!issues) return { ok: true, value };
      const first = () => Array.from(issues).slice(0, MAX_ISSUES);
      return { ok: false, issues: () => first().map((issue) => toIssue(issue, input)) };
    });
}

/** Asks the library about a result. What it would make of the value is not used. */
export function standardJudge({ '~standard': standard }: StandardSchema, excused: string[] = []) {
  return (result: unknown): MaybePromise<ToolIssue[]> =>
    andThen(standard.validate(result), ({ issues }) => {
      if (!issues) return [];
      return Array.from(issues)
        .filter(({ code = '' }) => !excused.includes(code))
        .slice(0, MAX_ISSUES)
        .map((issue) => toIssue(issue, result, issueWithoutValue));
    });
}

function toIssue({ message, path = [] }: StandardIssue, input: unknown, word = issueAt) {
  const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
  const received = keys.reduce((value, key) => getOwn(Object(value), key), input);
  return word(keys.map(pointerTo).join(''), `a valid value (${message})`, received);
}
