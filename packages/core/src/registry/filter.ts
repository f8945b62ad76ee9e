import { kindOf } from '../support/kinds';
import type { Logger } from '../support/logger';
import { isThenable } from '../support/maybe-async';
import { isRecord, toArray } from '../support/objects';
import { preview } from '../support/text';
import type { LoadedTool } from '../types/tool';

type OneOrMore = string | readonly string[];

/**
 * Picks tools. A string, or each of a list, is a name, a namespace or a tag. In an object, every
 * given field must match.
 *
 * `enable` and `disable` throw for a string that matches nothing. A view asks a function again only
 * when the registry changes.
 */
export type ToolFilter =
  | OneOrMore
  | { name?: OneOrMore; namespace?: OneOrMore; tag?: OneOrMore }
  | ((tool: LoadedTool) => boolean);

export type ToolPredicate = (tool: LoadedTool) => boolean;

const FIELDS: Record<string, (tool: LoadedTool) => readonly string[]> = {
  name: ({ name }) => [name],
  namespace: ({ namespace }) => (namespace === undefined ? [] : [namespace]),
  tag: ({ tags }) => tags,
};

/** The words that pick this tool. */
export function labelsOf({ name, namespace, tags }: LoadedTool): readonly string[] {
  return namespace === undefined ? [name, ...tags] : [name, namespace, ...tags];
}

export function toPredicate(filter: ToolFilter): ToolPredicate {
  if (typeof filter === 'function') return filter;
  if (isWords(filter)) return hasAny(labelsOf, filter);
  // A misspelt or undefined field must not widen a view to every tool.
  const tests = fieldsOf(filter).map(([field, wanted]) => {
    const read = Object.hasOwn(FIELDS, field) ? FIELDS[field] : undefined;
    if (read && wanted !== undefined) return hasAny(read, wanted as OneOrMore);
    const got = `${field}: ${preview(wanted)}`;
    throw new TypeError(`A tool filter takes a name, a namespace or a tag, but got ${got}.`);
  });
  return (tool) => tests.every((passes) => passes(tool));
}

function fieldsOf(filter: object): [string, unknown][] {
  if (isFilter(filter)) return Object.entries(filter);
  throw new TypeError(notAFilter(filter));
}

/**
 * For the methods that once took a `Set`, a promise or `false` for `{}`, and so must not throw for
 * one. `ifUnread` is whichever choice leaves no tool on by mistake.
 */
export function tolerated(
  filter: ToolFilter,
  ifUnread: 'all' | 'none',
  logger: Logger,
): ToolFilter {
  const given: unknown = filter;
  if (typeof filter === 'function') return withoutPromises(filter, ifUnread, logger);
  const odd = isRecord(given) && Object.keys(FIELDS).find((field) => isRecord(given[field]));
  if (odd && isPlain(given)) {
    logger.warn(`A tool filter's ${odd} is a word or a list of words. This one matches no tool.`);
  }
  // These two have always thrown.
  if (given === undefined || given === null || isFilter(given)) return filter;
  const words = kindOf(given) === 'Set' && [...(given as Set<unknown>)];
  if (words && words.every((word) => typeof word === 'string')) {
    logger.warn(`${notAFilter(given)} It is read as a list.`);
    return words;
  }
  logger.warn(`${notAFilter(given)} It picks ${ifUnread} of the tools.`);
  return ifUnread === 'all' ? {} : [];
}

/** A promise is truthy, so an async function would pick every tool, whatever it answered. */
function withoutPromises(
  picks: ToolPredicate,
  ifUnread: 'all' | 'none',
  logger: Logger,
): ToolPredicate {
  let hasWarned = false;
  return (tool) => {
    const answer = picks(tool);
    if (!isThenable(answer)) return answer;
    if (!hasWarned)
      logger.warn(`A tool filter cannot be async. It picks ${ifUnread} of the tools.`);
    hasWarned = true;
    return ifUnread === 'all';
  };
}

/** A `Set`, a promise, a view or `false` has no fields, and so would pass for `{}`, which picks all. */
function isFilter(given: unknown): boolean {
  if (typeof given === 'function' || isWords(given as ToolFilter)) return true;
  return isRecord(given) && (Object.keys(given).length > 0 || isPlain(given));
}

function notAFilter(given: unknown): string {
  const got = isRecord(given) ? `a ${given.constructor.name}` : preview(given);
  return `A tool filter is a word, a list of words, { name, namespace, tag } or a function, but got ${got}.`;
}

/** It does not compare with `Object.prototype`, which differs between realms. */
const isPlain = (value: object) => !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value);

/** Words of which every matching tool has one as a label, if the filter gives any. */
export function wordsIn(filter: ToolFilter): readonly string[] | undefined {
  if (typeof filter === 'function') return undefined;
  const words = isWords(filter) ? filter : (filter.name ?? filter.namespace ?? filter.tag);
  return words === undefined ? undefined : toArray(words);
}

export function isWords(filter: ToolFilter): filter is OneOrMore {
  return typeof filter === 'string' || Array.isArray(filter);
}

function hasAny(read: (tool: LoadedTool) => readonly string[], words: OneOrMore): ToolPredicate {
  const wanted = new Set(toArray(words));
  return (tool) => read(tool).some((label) => wanted.has(label));
}
