import { Completer } from '../schema/complete';
import { someSchema } from '../schema/json-schema';
import type { Params } from '../schema/params';
import { andThen, type MaybePromise } from '../support/maybe-async';
import { canonicalJson, cloneJson, getOwn, isRecord, setOwn } from '../support/objects';
import { snapshot } from './snapshot';

/**
 * The arguments as a reviewer must see them: what was `given`, with the defaults and changes that
 * made it into `value`. They stay in the form that the schema takes, so that the call can be made
 * again from them, with defaults that are drawn afresh each time now fixed.
 */
export function finalForm(params: Params, given: unknown, value: unknown): MaybePromise<unknown> {
  const final = snapshot(value);
  const names = declaredNames(params);
  const withDefaults = (json: unknown) =>
    new Completer(params.matcher).withDefaults(params.root, json);
  const candidates = [
    withDefaults(withMissing(given, final, names)),
    withDefaults(given),
    withMissing(declaredPart(final, given, names), final, names),
  ];
  const firstFaithful = (index: number): MaybePromise<unknown> => {
    if (index === candidates.length) return given;
    return andThen(params.validate(cloneJson(candidates[index])), (verdict) =>
      verdict.ok && runsAsShown(params, snapshot(verdict.value), final)
        ? candidates[index]
        : firstFaithful(index + 1),
    );
  };
  return firstFaithful(0);
}

/** Compares two snapshots. A field that was not shown and is not in the schema does not count. */
export function runsAsShown(params: Params, shown: unknown, final: unknown): boolean {
  return canonicalJson(shown) === canonicalJson(declaredPart(final, shown, declaredNames(params)));
}

function declaredNames({ jsonSchema }: Params): Set<string> {
  const names = new Set<string>();
  someSchema(jsonSchema, ({ properties = {} }) => {
    for (const name of Object.keys(properties)) names.add(name);
    return false;
  });
  return names;
}

function declaredPart(final: unknown, shown: unknown, names: Set<string>): unknown {
  if (!isRecord(final) || !isRecord(shown)) return final;
  const counts = ([key]: [string, unknown]) => names.has(key) || Object.hasOwn(shown, key);
  return Object.fromEntries(Object.entries(final).filter(counts));
}

function withMissing(given: unknown, final: unknown, names: Set<string>): unknown {
  if (Array.isArray(given) && Array.isArray(final)) {
    return given.map((item, index) => withMissing(item, final[index], names));
  }
  if (!isRecord(given) || !isRecord(final)) return given;
  const filled = { ...given };
  for (const [key, field] of Object.entries(final)) {
    const own = getOwn(given, key);
    if (own !== undefined) setOwn(filled, key, withMissing(own, field, names));
    else if (names.has(key)) setOwn(filled, key, field);
  }
  return filled;
}
