import { issueAt } from '../schema/explain';
import { pointerTo } from '../schema/json-schema';
import type { Params } from '../schema/params';
import { WRAPPER_FIELD } from '../schema/root';
import { refuse, type Verdict } from '../schema/validator';
import { andThen, isThenable, type MaybePromise } from '../support/maybe-async';
import { isRecord } from '../support/objects';
import type { ToolIssue } from '../types/tool-return';
import { type Mended, ValueMender } from './mend-value';
import type { Reading } from './read';

export interface Checking extends Reading {
  /** The arguments as JSON, in their advertised shape. A mend replaces them. */
  json: unknown;
  /** Strict schemas have been handed out, in which a null stands for an absent field. */
  readonly nullMeansAbsent: boolean;
}

export function isWrapped({ shape }: Params): boolean {
  return shape.kind === 'value' || shape.kind === 'tuple';
}

export function isWrapper(value: unknown): value is Record<typeof WRAPPER_FIELD, unknown> {
  return isRecord(value) && Object.hasOwn(value, WRAPPER_FIELD);
}

/** Validates the arguments, and tries one mend if they fail. */
export function checkArguments(params: Params, checking: Checking): MaybePromise<Verdict> {
  const { json } = checking;
  if (isWrapped(params)) return checkWrapped(params, checking);
  if (isRecord(json)) return checkRoot(params, json, '', checking);
  if (json !== null || !checking.repair) return refuse([issueAt('', 'an object', json)]);
  (checking.repairs ??= []).push({ kind: 'empty_text', path: '' });
  return checkRoot(params, (checking.json = {}), '', checking);
}

function checkWrapped(params: Params, checking: Checking): MaybePromise<Verdict> {
  const { json } = checking;
  const path = pointerTo(WRAPPER_FIELD);
  if (!isWrapper(json)) {
    const missing = refuse([
      issueAt(path, `the value, inside { "${WRAPPER_FIELD}": … }`, undefined),
    ]);
    if (!checking.repair) return missing;
    return andThen(checkRoot(params, json, path, checking), (verdict) => {
      if (!verdict.ok) return missing;
      if (checking.json === json) checking.json = { [WRAPPER_FIELD]: json };
      (checking.repairs ??= []).push({ kind: 'missing_wrapper', path: '' });
      return verdict;
    });
  }

  const stray = Object.keys(json).find((key) => key !== WRAPPER_FIELD);
  if (stray !== undefined) {
    const expected = `no field but ${WRAPPER_FIELD}`;
    return refuse([issueAt(pointerTo(stray), expected, (json as Record<string, unknown>)[stray])]);
  }
  const underWrapper = (issue: ToolIssue) => ({ ...issue, path: path + issue.path });
  return andThen(checkRoot(params, json[WRAPPER_FIELD], path, checking), (verdict) =>
    verdict.ok ? verdict : refuse(verdict.issues().map(underWrapper)),
  );
}

function checkRoot(params: Params, given: unknown, path: string, checking: Checking) {
  // These go before validation, as a schema that coerces would turn a null into a zero.
  const value = checking.nullMeansAbsent
    ? adopt(mend(params, given, path, checking, true), path, checking)
    : given;
  const verdict = params.validate(value);
  if (!checking.repair || (!isThenable(verdict) && verdict.ok)) return verdict;

  return andThen(verdict, (first) => {
    const mended = first.ok ? undefined : mend(params, value, path, checking, false);
    if (!mended?.repairs.length) return first;
    return andThen(params.validate(mended.value), (second) => {
      if (second.ok) adopt(mended, path, checking);
      return second;
    });
  });
}

function mend(
  params: Params,
  value: unknown,
  path: string,
  { limits }: Checking,
  nullsOnly: boolean,
) {
  const mender = new ValueMender(params.matcher, limits, nullsOnly);
  return mender.mend(params.root, value, path, path === '' ? 0 : 1);
}

function adopt({ value, repairs }: Mended, path: string, checking: Checking): unknown {
  if (repairs.length === 0) return value;
  checking.json = path === '' ? value : { [WRAPPER_FIELD]: value };
  checking.repairs = (checking.repairs ?? []).concat(repairs);
  return value;
}
