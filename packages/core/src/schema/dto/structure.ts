import { isRecord } from '../../support/objects';
import type { JsonSchema } from '../json-schema';

/** class-transformer would silently leave these keys out of a `Map`. */
export const RESERVED_MAP_KEYS: JsonSchema = {
  not: {
    enum: [...new Set([Map, Object].flatMap((c) => Object.getOwnPropertyNames(c.prototype)))],
  },
};

/**
 * The part of a described schema that calls are held to: its types, and its values too where the
 * field has no rule to check them.
 */
export function structureOf({ type, items, enum: values }: JsonSchema, hasNoRule: boolean) {
  const structure: JsonSchema = {};
  if (type !== undefined) structure.type = type === 'integer' && !hasNoRule ? 'number' : type;
  if (values && hasNoRule) structure.enum = values;
  if (isRecord(items)) structure.items = structureOf(items, hasNoRule);
  return structure;
}
