import { lazy } from '../support/lazy';
import { andThen, type MaybePromise } from '../support/maybe-async';
import { getOwn } from '../support/objects';
import { messageOf } from '../support/text';
import { issueAt, MAX_ISSUES } from './explain';
import { pointerTo, SchemaFault } from './json-schema';
import type { SchemaReading, Validator, Verdict } from './validator';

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

const zodSupport = lazy(() => require('./zod/read') as typeof import('./zod/read'));

export function readStandardSchema(params: StandardSchema): SchemaReading {
  const { vendor, jsonSchema } = params['~standard'];
  const validate = standardValidator(params);
  try {
    if (vendor === 'zod') return zodSupport().readZod(params, validate);
    if (jsonSchema) return { schema: jsonSchema.input({ target: 'draft-2020-12' }), validate };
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

function toIssue({ message, path = [] }: StandardIssue, input: unknown) {
  const keys = Array.from(path, (step) => String(typeof step === 'object' ? step.key : step));
  const received = keys.reduce((value, key) => getOwn(Object(value), key), input);
  return issueAt(keys.map(pointerTo).join(''), `a valid value (${message})`, received);
}
