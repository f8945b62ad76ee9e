import { preview } from '../support/text';

/** A model writes the query, and each word of it costs a pass over the index. */
const MAX_QUERY_CHARS = 4000;

export function readQuery(query: unknown): string {
  if (typeof query === 'string') return query.trim().slice(0, MAX_QUERY_CHARS);
  throw new TypeError(`A search query must be a string, but got ${preview(query)}.`);
}
