import { toArray } from '../support/objects';
import { preview } from '../support/text';
import type { LoadedTool } from './loaded-tool';

type OneOrMore = string | readonly string[];

/**
 * Picks tools. A string, or each of a list, is a name, a namespace or a tag. In an object, every
 * given field must match.
 */
export type ToolFilter =
  | OneOrMore
  | { name?: OneOrMore; namespace?: OneOrMore; tag?: OneOrMore }
  | ((tool: LoadedTool) => boolean);

export type ToolPredicate = (tool: LoadedTool) => boolean;

const FIELDS: Record<string, (tool: LoadedTool, wanted: string) => boolean> = {
  name: (tool, wanted) => tool.name === wanted,
  namespace: (tool, wanted) => tool.namespace === wanted,
  tag: (tool, wanted) => tool.tags.includes(wanted),
};

export function toPredicate(filter: ToolFilter): ToolPredicate {
  if (typeof filter === 'function') return filter;
  if (typeof filter === 'string' || Array.isArray(filter)) {
    const tests = Object.values(FIELDS);
    const words = toArray(filter as OneOrMore);
    return (tool) => words.some((word) => tests.some((matches) => matches(tool, word)));
  }
  // A misspelt or undefined field must not widen a view to every tool.
  const fields = Object.entries(filter ?? { filter }).map(([field, wanted]) => {
    const matches = Object.hasOwn(FIELDS, field) ? FIELDS[field] : undefined;
    if (matches && wanted !== undefined) return { matches, words: toArray(wanted as OneOrMore) };
    const got = `${field}: ${preview(wanted)}`;
    throw new TypeError(`A tool filter takes a name, a namespace or a tag, but got ${got}.`);
  });
  return (tool) => fields.every(({ matches, words }) => words.some((word) => matches(tool, word)));
}
