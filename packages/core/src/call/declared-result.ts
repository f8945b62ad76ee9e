// The results of a tool that has `returns`.
import type { Returns } from '../schema/returns';
import { andThen, attempt, type MaybePromise } from '../support/maybe-async';
import type { LoadedTool } from '../types/tool';
import type { ToolIssue, ToolReturn, ToolSuccess } from '../types/tool-return';
import { asReturned } from './as-returned';
import { declaredPart } from './declared-part';
import type { Invocation } from './invocation';
import { isTextOf, NO_VALUE_TEXT, renderValue } from './render-value';
import { dataIn, isFilled, parsed, showing, withData } from './result-data';
import type { CallTarget } from './target';
import { isFinished, listIssues, UNSET_META } from './tool-return';

/** A stand-in's results were checked and pruned by the process that ran the tool. */
function returnsToApply({ tool: { definition } }: Invocation): Returns | undefined {
  return definition.holdFarSide ? undefined : definition.returns;
}

/** The result for a tool's last value. */
export function finalResult(invocation: Invocation, value: unknown): MaybePromise<ToolReturn> {
  const returns = returnsToApply(invocation);
  if (returns === undefined || isFailure(value)) return invocation.returned(value);
  const origin = isFinished(value) ? value.origin : value;
  return attempt(
    () => {
      const json = declaredPart(returns, origin);
      return invocation.after(returns.check(json, origin), (issues) =>
        issues ? mismatch(invocation, origin, issues) : shown(invocation, returns, value, json),
      );
    },
    (cause) => invocation.unshowable(cause),
  );
}

/** The result for a generator's value. It may be the last, or a report of some other shape. */
export function yieldedResult(invocation: Invocation, value: unknown): ToolReturn {
  const returns = returnsToApply(invocation);
  if (returns === undefined || isFailure(value)) return invocation.returned(value);
  try {
    const json = declaredPart(returns, isFinished(value) ? value.origin : value);
    const fits = returns.fits(json);
    if (!fits && !isFilled(json)) return invocation.returned(value);
    return shown(invocation, returns, value, json, fits);
  } catch (cause) {
    return invocation.unshowable(cause);
  }
}

const isFailure = (value: unknown) => isFinished(value) && !value.ok;

function shown(
  invocation: Invocation,
  returns: Returns,
  value: unknown,
  json: unknown,
  fits = true,
): ToolReturn {
  const data = fits ? json : undefined;
  if (isFinished(value)) {
    const result = invocation.whole({ ...value, meta: invocation.meta() }) as ToolSuccess;
    if (isTextOf(result.origin, result.resultForLlm)) {
      return invocation.gave(withData({ ...result, resultForLlm: textOf(json) }, data));
    }
    const isToolsOwn = value.meta === UNSET_META;
    return invocation.gave(isToolsOwn ? withData(result, data) : passedOn(result, returns), true);
  }
  const meta = invocation.meta();
  if (invocation.tool.definition.formatOutput === undefined && data !== undefined) {
    return invocation.gave({ ok: true, origin: value, resultForLlm: textOf(json), data, meta });
  }
  const resultForLlm = invocation.word(json);
  const result: ToolSuccess = { ok: true, origin: value, resultForLlm, meta };
  return invocation.gave(withData(result, fits ? dataIn(resultForLlm, returns) : undefined));
}

/** Another call's result, whose `origin` still holds what that call's hooks hid. */
function passedOn(result: ToolSuccess, returns: Returns): ToolSuccess {
  const inText = parsed(result.resultForLlm);
  if (isFilled(inText)) return showing(result, returns, declaredPart(returns, inText, true));
  const json = declaredPart(returns, result.data, true);
  return withData(result, returns.fits(json) ? json : dataIn(result.resultForLlm, returns));
}

/** As `renderValue`, for what is known to be JSON. */
function textOf(json: unknown): string {
  return typeof json === 'string' ? json : (JSON.stringify(json) ?? NO_VALUE_TEXT);
}

function mismatch(invocation: Invocation, origin: unknown, found: ToolIssue[]): ToolReturn {
  const issues = found.map((issue) => asReturned(issue, origin));
  const message = [
    `${invocation.tool.name} ran, but its result is not what it declares, and cannot be shown.`,
    ...listIssues(issues, 'the result'),
    'The fault is in the tool, not in the call. Whatever the tool does may have been done.',
  ].join('\n');
  return invocation.gave({
    ...invocation.failed({ code: 'invalid_return', message, issues }),
    origin,
  });
}

export type AnswerVerdict =
  { ok: true; resultForLlm: string; data: unknown } | { ok: false; issues: ToolIssue[] };

/**
 * Checks an answer from outside against a tool's `returns`, if it has one. Nothing of the tool runs.
 * It throws what reading the answer, or a validator, throws.
 */
export function checkAnswer(tool: LoadedTool, answer: unknown): MaybePromise<AnswerVerdict> {
  const { returns } = (tool as CallTarget).definition;
  if (!returns) return { ok: true, resultForLlm: renderValue(answer), data: undefined };
  const data = declaredPart(returns, answer, true);
  return andThen(returns.check(data, answer), (issues): AnswerVerdict =>
    issues ? { ok: false, issues } : { ok: true, resultForLlm: textOf(data), data },
  );
}
