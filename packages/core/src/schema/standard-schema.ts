import { andThen, type MaybePromise } from '../support/maybe-async';
import { getOwn } from '../support/objects';
import { messageOf } from '../support/text';
import { issueAt, MAX_ISSUES } from './explain';
import { pointerTo, SchemaFault } from './json-schema';
import type { Validator, Verdict } from './validator';

interface StandardIssue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

/** The part of Standard Schema, and of Standard JSON Schema, that the SDK calls. */
export interface StandardSchema {
  '~standard': {
    vendor: string;
    validate(value: unknown): MaybePromise<{ value?: unknown; issues?: readonly StandardIssue[] }>;
    jsonSchema?: { input(options: { target: string }): Record<string, unknown> };
  };
}

/** JSON Schema that Zod wrote carries a hidden `~standard`; once edited, only the JSON is true. */
export function isStandardSchema(params: object): params is StandardSchema {
  return '~standard' in params && !Object.hasOwn(params, '$schema');
}

export function standardJsonSchema({ '~standard': standard }: StandardSchema) {
  if (!standard.jsonSchema) {
    throw new SchemaFault(
      `this ${standard.vendor} schema gives no JSON Schema. Use a library that implements ` +
        `Standard JSON Schema, such as Zod 4.2 or ArkType, or your library's adapter for it`,
    );
  }
  try {
    return standard.jsonSchema.input({ target: 'draft-2020-12' });
  } catch (error) {
    throw new SchemaFault(`it cannot be written as JSON Schema (${messageOf(error)})`);
  }
}

/** The library has the last word, so its refinements, defaults and transforms all apply. */
export function standardValidator({ '~standard': standard }: StandardSchema): Validator {
  return (input) =>
    andThen(standard.validate(input), ({ value, issues }): Verdict => {
      if (!issues) return { ok: true, value };
      const first = () => Array.from(issues).slice(0, MAX_ISSUES);
      return { ok: false, issues: () => first().map((issue) => toIssue(issue, input)) };
    });
}

function toIssue({ message, path = [] }: StandardIssue, input: unknown) {
  const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
  const received = keys.reduce((value, key) => getOwn(Object(value), key), input);
  return issueAt(keys.map(pointerTo).join(''), `a valid value (${message})`, received);
}
