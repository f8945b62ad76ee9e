import { isRecord, setOwn } from '../../support/objects';
import { Completer } from '../complete';
import { jsonValidator } from '../json-validator';
import type { Matcher } from '../matcher';
import type { NormalSchema } from '../normalize';
import type { Validator } from '../validator';

/** Judges what `standIn` makes of the arguments, and gives the arguments themselves their defaults. */
export function standInValidator(
  schema: NormalSchema,
  matcher: Matcher,
  standIn: (value: unknown) => unknown,
): Validator {
  const check = jsonValidator(schema, matcher);
  const completer = schema.hasDefaults && new Completer(matcher);
  return (value) => {
    const near = standIn(value);
    if (completer) addMissing(value, completer.withDefaults(schema.root, near));
    const verdict = check(near);
    return verdict.ok ? { ok: true, value } : verdict;
  };
}

function addMissing(target: unknown, filled: unknown): void {
  if (target === filled || !(isRecord(target) || Array.isArray(target))) return;
  const fields = target as Record<string, unknown>;
  for (const [key, child] of Object.entries(filled as object)) {
    if (Object.hasOwn(fields, key)) addMissing(fields[key], child);
    else setOwn(fields, key, child);
  }
}
