import { mapValues } from '../support/objects';
import { type JsonSchema, mapSubschemas, someSchema, type SubSchema } from './json-schema';
import type { NormalSchema } from './normalize';
import { hooksOf } from './typebox-hooks';

/**
 * Lets `change` edit a copy of each part that `picks` chooses, so that it accepts more. What rests
 * on such a part gives way too, so the result accepts everything that `schema` does.
 */
export function loosen(
  schema: NormalSchema,
  picks: (part: JsonSchema) => boolean,
  change: (copy: JsonSchema, part: JsonSchema) => void,
): NormalSchema {
  const inDefinitions = Object.values(schema.definitions).some((one) => someSchema(one, picks));
  const loosens = (part: unknown) =>
    part !== undefined &&
    someSchema(part as SubSchema, (one) => picks(one) || (inDefinitions && '$ref' in one));
  if (!inDefinitions && !loosens(schema.root)) return schema;

  function visit(source: SubSchema): SubSchema {
    if (typeof source === 'boolean' || !loosens(source)) return source;
    const copy = mapSubschemas(source, visit);
    // Under these keywords, a part that accepts more can make the whole accept less.
    if (loosens(source.not)) drop(copy, 'not');
    if (loosens(source.if)) drop(copy, 'if', 'then', 'else');
    if (loosens(source.contains)) drop(copy, 'maxContains');
    if (source.oneOf?.some(loosens)) allowOverlap(copy);
    drop(copy, 'unevaluatedProperties', 'unevaluatedItems');
    if (picks(source)) change(copy, source);

    const hooks = hooksOf.get(source);
    if (hooks) hooksOf.set(copy, hooks);
    return copy;
  }

  return { ...schema, root: visit(schema.root), definitions: mapValues(schema.definitions, visit) };
}

export function drop(schema: JsonSchema, ...keywords: string[]): void {
  for (const keyword of keywords) delete schema[keyword];
}

/** Makes the schema's `oneOf` accept a value that fits several branches. */
export function allowOverlap(schema: JsonSchema): void {
  if (schema.oneOf === undefined) return;
  if (schema.anyOf) schema.allOf = [...(schema.allOf ?? []), { anyOf: schema.anyOf }];
  schema.anyOf = schema.oneOf;
  delete schema.oneOf;
}
