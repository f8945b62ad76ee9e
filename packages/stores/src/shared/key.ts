import { createHash } from 'node:crypto';

/**
 * 32 hex digits that stand for an id of any length and content. It is stored, so it never changes.
 * The id is hashed as JSON, because UTF-8 alone would make all lone surrogates alike.
 */
export function keyOf(id: string): string {
  return createHash('sha256')
    .update(JSON.stringify(String(id)))
    .digest('hex')
    .slice(0, 32);
}
