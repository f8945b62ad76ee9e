import type { ObjectSchema } from '../schema/json-schema';

export type { ModelFormat, WireTools } from './shapes';
export { SCHEMA_FORMATS, toWireTools } from './formats';
export { escapeField, portableName, renameFields, unescapeField, wireName } from './names';
export { type ReadReply, readReply } from './replies';
export {
  type CallResult,
  imageCaption,
  imageRefusal,
  wellFormed,
  WIRE_IMAGES,
  writeResults,
} from './results';

/** A strict call's arguments, without the nulls that stand for absent fields. */
export function dropAbsentNulls(schema: ObjectSchema, raw: unknown): unknown {
  const nulls = require('./strict/nulls') as typeof import('./strict/nulls');
  return nulls.dropAbsentNulls(schema, raw);
}
