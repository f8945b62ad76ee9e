import { mapValues, remember } from '../support/objects';
import { type JsonSchema, mapSubschemas, someSchema, type SubSchema } from './json-schema';
import type { NormalSchema } from './normalize';
import { safeLengthFor } from './pattern-cost';
import { hooksOf } from './typebox-hooks';

/**
 * For an imported tool, whose patterns are someone else's: a text on which one could backtrack for
 * long is left to the far side. The result accepts everything that `schema` does.
 */
export function relaxPatterns(schema: NormalSchema): NormalSchema {
  const lengths = new Map<string, number>();
  const safeLength = (pattern: string) => remember(lengths, pattern, () => safeLengthFor(pattern));
  const hasCostlyText = ({ pattern, maxLength = Infinity }: JsonSchema) =>
    typeof pattern === 'string' && safeLength(pattern) < Number(maxLength);
  const hasCostlyNames = ({ patternProperties = {} }: JsonSchema) =>
    Object.keys(patternProperties).some((pattern) => safeLength(pattern) < Infinity);
  const isCostly = (one: JsonSchema) => hasCostlyText(one) || hasCostlyNames(one);

  const inDefinitions = Object.values(schema.definitions).some((one) => someSchema(one, isCostly));
  const loosens = (part: unknown) =>
    part !== undefined &&
    someSchema(part as SubSchema, (one) => isCostly(one) || (inDefinitions && '$ref' in one));
  if (!inDefinitions && !loosens(schema.root)) return schema;

  function relax(source: SubSchema): SubSchema {
    if (typeof source === 'boolean' || !loosens(source)) return source;
    const copy = mapSubschemas(source, relax);
    const drop = (...keywords: string[]) => keywords.forEach((keyword) => delete copy[keyword]);
    const add = (part: JsonSchema) => (copy.allOf = [...(copy.allOf ?? []), part]);

    if (hasCostlyText(source)) {
      const pattern = source.pattern as string;
      add({ if: { maxLength: safeLength(pattern) }, then: { pattern } });
      drop('pattern');
    }
    if (hasCostlyNames(source)) drop('patternProperties', 'additionalProperties');
    // Under these keywords, a part that accepts more can make the whole accept less.
    if (loosens(source.not)) drop('not');
    if (loosens(source.if)) drop('if', 'then', 'else');
    if (loosens(source.contains)) drop('maxContains');
    if (source.oneOf?.some(loosens)) {
      if (copy.anyOf) add({ anyOf: copy.anyOf });
      copy.anyOf = copy.oneOf;
      drop('oneOf');
    }
    drop('unevaluatedProperties', 'unevaluatedItems');

    const hooks = hooksOf.get(source);
    if (hooks) hooksOf.set(copy, hooks);
    return copy;
  }

  return { ...schema, root: relax(schema.root), definitions: mapValues(schema.definitions, relax) };
}
