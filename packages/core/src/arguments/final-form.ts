import { Completer } from '../schema/complete';
import type { Params } from '../schema/params';
import { andThen, type MaybePromise } from '../support/maybe-async';
import { canonicalJson, cloneJson, isRecord } from '../support/objects';
import { Fields } from './fields';
import { snapshot } from './snapshot';

export interface FinalForm {
  json: unknown;
  /** The path of a field that will get a value which `json` has no way to show. */
  unshown: string | undefined;
}

/**
 * The arguments as a reviewer must see them: what was `given`, with the defaults and changes that
 * made it into `value`. They stay in the form that the schema takes, so that the call can be made
 * again from them, with defaults that are drawn afresh each time now fixed.
 */
export function finalForm(params: Params, given: unknown, value: unknown): MaybePromise<FinalForm> {
  const ran = snapshot(value);
  if (canonicalJson(ran) === canonicalJson(given)) return { json: given, unshown: undefined };
  const fields = new Fields(params);
  const withDefaults = (json: unknown) =>
    new Completer(params.matcher).withDefaults(params.root, json);
  const valueOf = (json: unknown) =>
    andThen(params.validate(cloneJson(json)), (verdict) =>
      verdict.ok ? snapshot(verdict.value) : undefined,
    );

  return andThen(valueOf(given), (validated) => {
    const final = withoutAdditions(fields, ran, validated);
    const kept = fields.withoutUndeclared(given, final);
    const candidates = [
      fields.withoutUndeclared(final, given),
      fields.withMissing(kept, final),
      kept,
      given,
    ].map(withDefaults);
    const firstFaithful = ([json, ...others]: unknown[]): MaybePromise<FinalForm> =>
      andThen(valueOf(json), (again) => {
        if (canonicalJson(again) === canonicalJson(final)) {
          return { json, unshown: fields.firstMissing(json, final) };
        }
        if (others.length > 0) return firstFaithful(others);
        const unshown = fields.firstMissing(given, final) ?? fields.firstMissing(given, json);
        return { json: given, unshown };
      });
    return firstFaithful(candidates);
  });
}

/** Compares two snapshots. A field that was not shown and is not in the schema does not count. */
export function runsAsShown(params: Params, shown: unknown, final: unknown): boolean {
  return canonicalJson(shown) === canonicalJson(withoutAdditions(new Fields(params), final, shown));
}

/** Leaves out what an interceptor added beside the arguments. */
function withoutAdditions(fields: Fields, final: unknown, validated: unknown): unknown {
  if (!isRecord(final) || !isRecord(validated)) return final;
  const counts = ([key]: [string, unknown]) =>
    fields.declares(key) || Object.hasOwn(validated, key);
  return Object.fromEntries(Object.entries(final).filter(counts));
}
