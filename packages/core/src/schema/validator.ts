import type { ToolIssue } from '../call/tool-return';
import type { MaybePromise } from '../support/maybe-async';

/** `value` is what `run` receives. Issues are listed only on demand, as a mend may follow. */
export type Verdict = { ok: true; value: unknown } | { ok: false; issues: () => ToolIssue[] };

export type Validator = (value: unknown) => MaybePromise<Verdict>;

export const refuse = (issues: ToolIssue[]): Verdict => ({ ok: false, issues: () => issues });
