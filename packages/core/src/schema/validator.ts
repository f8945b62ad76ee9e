import type { MaybePromise } from '../support/maybe-async';
import type { ToolIssue } from '../types/tool-return';

/** `value` is what `run` receives. Issues are listed only on demand, as a mend may follow. */
export type Verdict = { ok: true; value: unknown } | { ok: false; issues: () => ToolIssue[] };

export type Validator = (value: unknown) => MaybePromise<Verdict>;

export const refuse = (issues: ToolIssue[]): Verdict => ({ ok: false, issues: () => issues });

/** A place where a schema may tell the model something other than the truth. */
export interface SchemaDoubt {
  code: 'field_untyped' | 'transform_input_unknown' | 'field_undocumented';
  path: string;
  message: string;
  fix: string;
}

/** Another library's schema, as JSON Schema, with the check that has the last word. */
export interface SchemaReading {
  schema: Record<string, unknown>;
  validate: Validator;
}
