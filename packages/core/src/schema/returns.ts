import type { JsonSchema } from './json-schema';
import { readParams } from './params';
import { asObject } from './json-schema';

/** A tool's `returns`, whichever library it was written with. */
export interface Returns {
  jsonSchema: JsonSchema;
}

/** Reads a schema without compiling it. Throws a `SchemaFault` if it cannot be used. */
export function readReturns(returns: unknown): Returns {
  const { shape, jsonSchema, root, matcher } = readParams(returns);
  if (shape.kind === 'object') return { jsonSchema };
  const { definitions: $defs } = matcher;
  return { jsonSchema: { ...asObject(root), ...(Object.keys($defs).length > 0 && { $defs }) } };
}
