import type { MaybePromise } from '../support/maybe-async';
import type { ToolIssue } from '../types/tool-return';

/** `value` is what `run` receives. Issues are listed only on demand, as a mend may follow. */
export type Verdict = { ok: true; value: unknown } | { ok: false; issues: () => ToolIssue[] };

export type Validator = (value: unknown) => MaybePromise<Verdict>;

export const refuse = (issues: ToolIssue[]): Verdict => ({ ok: false, issues: () => issues });

/** A place where a schema may tell the model something other than the truth. */
export interface SchemaDoubt {
  code:
    | 'field_untyped'
    | 'transform_input_unknown'
    | 'field_undocumented'
    | 'left_to_far_side'
    | 'result_unchecked';
  path: string;
  message: string;
  fix: string;
}

/** Another library's schema, as JSON Schema, with the check that has the last word. */
export interface SchemaReading {
  schema: Record<string, unknown>;
  validate: Validator;
}

/** The output side of a schema of any library. */
export interface ResultReading {
  schema: Record<string, unknown>;
  /** The library's own rules, asked once `json`, the declared part of `value`, has the right shape. */
  judge?: ((json: unknown, value: unknown) => MaybePromise<ToolIssue[]>) | undefined;
  expose?: (value: unknown, refuse: (why: string) => Error) => unknown;
  /** It declares a date or a BigInt, whose text `judge` would not check. */
  hasStandIns?: boolean;
  allowsNothing?: boolean;
  doubts?: SchemaDoubt[];
}

export const UNJUDGED: SchemaDoubt = {
  code: 'result_unchecked',
  path: '',
  message:
    'returns has a transform, which hides nothing: neither it nor a refinement runs on a result.',
  fix: 'Give returns a schema of the result itself, without transforms.',
};
