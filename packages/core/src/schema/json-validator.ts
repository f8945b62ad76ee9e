import { messageOf } from '../support/text';
import { Completer, DecodeFault } from './complete';
import { explain, issueAt } from './explain';
import { pointerTo } from './json-schema';
import type { Matcher } from './matcher';
import type { NormalSchema } from './normalize';
import { refuse, type Verdict } from './validator';

/** Validates against a schema alone. This serves JSON Schema and both TypeBoxes. */
export function jsonValidator(schema: NormalSchema, matcher: Matcher) {
  const { root, hasDefaults, hasCodecs } = schema;
  const completer = new Completer(matcher);

  return (value: unknown): Verdict => {
    if (!matcher.matches(root, value)) {
      return { ok: false, issues: () => explain(matcher, root, value) };
    }
    const filled = hasDefaults ? completer.withDefaults(root, value) : value;
    if (!hasCodecs) return { ok: true, value: filled };
    try {
      return { ok: true, value: completer.decoded(root, filled) };
    } catch (error) {
      if (!(error instanceof DecodeFault)) throw error;
      const expected = `a value that can be decoded (${messageOf(error.cause)})`;
      return refuse([issueAt(error.path.map(pointerTo).join(''), expected, error.value)]);
    }
  };
}
