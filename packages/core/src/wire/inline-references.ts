import { asObject, mapSubschemas, refTarget } from '../schema/json-schema';
import type { JsonSchema, ObjectSchema, SubSchema } from '../types/json-schema';

/** Definitions that share others can multiply when copied, so the copying is bounded. */
const MAX_COPIES = 500;

/** Puts each definition where it is used. A recursive one stays a reference where it recurs. */
export function inlineReferences(root: ObjectSchema): ObjectSchema {
  const { $defs, ...body } = root;
  if ($defs === undefined) return root;
  let [copies, keepsSome] = [0, false];

  const inline = (schema: SubSchema, within: SubSchema[]): SubSchema => {
    if (typeof schema === 'boolean') return schema;
    const target = refTarget(schema, $defs);
    const copy = mapSubschemas(schema, (child) => inline(child, within));
    if (target === undefined) return copy;
    const { $ref: _, ...siblings } = copy;
    const { type, properties } = asObject(target);
    const clashes = properties !== undefined && siblings.properties !== undefined;
    if (clashes || within.includes(target) || ++copies > MAX_COPIES) {
      keepsSome = true;
      return { ...(type && { type }), ...copy };
    }
    return { ...asObject(inline(target, [...within, target])), ...siblings };
  };
  const inlined = inline(body, []) as JsonSchema;
  return { ...inlined, type: 'object', ...(keepsSome && { $defs }) };
}
