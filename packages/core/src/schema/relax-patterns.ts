import { remember } from '../support/objects';
import { forEveryScript } from './foreign/dialect';
import type { JsonSchema } from './json-schema';
import { drop, loosen } from './loosen';
import type { NormalSchema } from './normalize';
import { safeLengthFor } from './pattern-cost';

/**
 * For an imported tool, whose patterns are someone else's: a text on which one could backtrack for
 * long is left to the far side, and so is a letter that only other languages take for `\w`.
 */
export function relaxPatterns(schema: NormalSchema): NormalSchema {
  const lengths = new Map<string, number>();
  const safeLength = (pattern: string) => remember(lengths, pattern, () => safeLengthFor(pattern));
  const hasDoubtfulText = ({ pattern, maxLength = Infinity }: JsonSchema) =>
    typeof pattern === 'string' &&
    (safeLength(pattern) < Number(maxLength) || forEveryScript(pattern) !== undefined);
  const hasCostlyNames = ({ patternProperties = {} }: JsonSchema) =>
    Object.keys(patternProperties).some((pattern) => safeLength(pattern) < Infinity);

  function rule(pattern: string): JsonSchema {
    const wider = forEveryScript(pattern);
    const matches = wider ? { if: { pattern: wider }, else: { pattern } } : { pattern };
    const maxLength = safeLength(pattern);
    return maxLength < Infinity ? { if: { maxLength }, then: matches } : matches;
  }

  return loosen(
    schema,
    (part) => hasDoubtfulText(part) || hasCostlyNames(part),
    (copy, part) => {
      if (hasDoubtfulText(part)) {
        const pattern = part.pattern as string;
        copy.allOf = [...(copy.allOf ?? []), rule(pattern)];
        drop(copy, 'pattern');
      }
      if (hasCostlyNames(part)) drop(copy, 'patternProperties', 'additionalProperties');
    },
  );
}
