import { loosen } from '../loosen';
import type { NormalSchema } from '../normalize';

/** Servers that declare these take a time with no zone, any script, and a UUID with no hyphens. */
const LOOSER_FORMATS = new Map<unknown, string>([
  ['date-time', 'iso-date-time'],
  ['time', 'iso-time'],
  ['uri', 'any-uri'],
  ['uri-reference', 'any-uri-reference'],
  ['email', 'any-email'],
  ['uuid', 'any-uuid'],
]);

export function withLooserFormats(schema: NormalSchema): NormalSchema {
  return loosen(
    schema,
    ({ format }) => LOOSER_FORMATS.has(format),
    (copy) => Object.assign(copy, { format: LOOSER_FORMATS.get(copy.format) }),
  );
}
