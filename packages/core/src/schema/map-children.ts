import { isRecord, setOwn } from '../support/objects';
import { childSchema, type JsonSchema, type SubSchema } from './json-schema';

/** Returned by a change to leave the field out. */
export const OMIT = Symbol('omit');

/** Changes each field or item that `schema` describes. Copies `value` only if something changes. */
export function mapChildren(
  schema: JsonSchema,
  value: unknown,
  change: (schema: SubSchema, child: unknown, key: string | number) => unknown,
): unknown {
  if (Array.isArray(value)) {
    const items = value.map((item, index) =>
      change(childSchema(schema, index) ?? true, item, index),
    );
    return items.some((item, index) => item !== value[index]) ? items : value;
  }
  if (!isRecord(value)) return value;

  let copy: Record<string, unknown> | undefined;
  for (const key of Object.keys(value)) {
    const changed = change(childSchema(schema, key) ?? true, value[key], key);
    if (changed === value[key]) continue;
    copy ??= { ...value };
    if (changed === OMIT) delete copy[key];
    else setOwn(copy, key, changed);
  }
  return copy ?? value;
}
