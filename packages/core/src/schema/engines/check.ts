/** A keyword whose value is a predicate. It runs after the schema's other keywords. */
export const PREDICATE = 'toolwright:predicate';

export type Test = (value: unknown) => boolean;

/** The outermost keyword that refuses a value. */
export interface Refusal {
  keyword: string;
  /** Such as "must be >= 1". */
  message?: string;
  /** The value fits more than one branch of a `oneOf`. */
  isAmbiguous: boolean;
}

/** One schema with no `$ref`, ready to judge values. */
export interface Check {
  accepts(value: unknown): boolean;
  refusal(value: unknown): Refusal | undefined;
}
