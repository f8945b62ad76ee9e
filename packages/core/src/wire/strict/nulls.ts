import { ArgumentFault, DEFAULT_LIMITS } from '../../arguments/limits';
import { ValueMender } from '../../arguments/mend-value';
import { readArguments } from '../../arguments/read';
import type { JsonSchema, ObjectSchema } from '../../schema/json-schema';
import { Matcher } from '../../schema/matcher';
import { normalizeSchema } from '../../schema/normalize';
import { remember, toArray } from '../../support/objects';

export function orNull(schema: JsonSchema): JsonSchema {
  const { description, ...rest } = schema;
  const nullable = schema.type
    ? { ...rest, type: [...toArray(schema.type), 'null'] }
    : { anyOf: [...(schema.anyOf ?? [rest]), { type: 'null' }] };
  return {
    ...nullable,
    ...(schema.enum && { enum: [...schema.enum, null] }),
    ...(description && { description }),
  };
}

const readers = new WeakMap<ObjectSchema, (value: unknown) => unknown>();

/** A strict call's arguments, without the nulls that stand for absent fields. */
export function dropAbsentNulls(schema: ObjectSchema, raw: unknown): unknown {
  if (typeof raw === 'string' && !raw.includes('null')) return raw;
  const drop = remember(readers, schema, () => {
    const normal = normalizeSchema(schema);
    const matcher = new Matcher(normal);
    return (value) => new ValueMender(matcher, DEFAULT_LIMITS, true).mend(normal.root, value).value;
  });
  try {
    const value = readArguments(raw, { limits: DEFAULT_LIMITS, repair: false, repairs: undefined });
    const dropped = drop(value);
    return dropped === value ? raw : JSON.stringify(dropped);
  } catch (error) {
    // The registry meets the same fault, and words it for the model.
    if (error instanceof ArgumentFault) return raw;
    throw error;
  }
}
