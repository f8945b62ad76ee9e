import { lazy } from './lazy';

const MAX_SUGGESTIONS = 5;

const loadLevenshtein = lazy(
  () => require('fastest-levenshtein') as typeof import('fastest-levenshtein'),
);

/** The names that `name` could be a slip for, and then the others, each list nearest first. */
function rank(name: string, available: readonly string[]) {
  const wanted = letters(name.slice(0, 256));
  const ranked = available
    .map((candidate) => ({ candidate, distance: distanceBetween(wanted, letters(candidate)) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_SUGGESTIONS);
  const near = ranked.filter(({ distance }) => distance <= Math.max(2, wanted.length / 3));
  const names = (list: typeof ranked) => list.map(({ candidate }) => candidate);
  return { near: names(near), nearest: names(ranked) };
}

/** For a name that is no slip of any, one that begins alike says more than the fewest edits. */
export function nearestName(name: string, available: readonly string[]): string | undefined {
  const { near, nearest } = rank(name, available);
  return near[0] ?? available.find((one) => one.startsWith(name.slice(0, 3))) ?? nearest[0];
}

/** A sentence that names the nearest of `available`, with a space before it. */
export function suggestNames(name: string, available: readonly string[]): string {
  if (available.length === 0) return '';
  const { near, nearest } = rank(name, available);
  if (near.length > 0) return ` Did you mean ${near.join(', ')}?`;
  return available.length <= MAX_SUGGESTIONS
    ? ` The tools are ${nearest.join(', ')}.`
    : ' Use a name from the list of tools.';
}

const letters = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** A name with a prefix added or left off, such as a namespace, counts as near. */
function distanceBetween(a: string, b: string): number {
  const contains = Math.min(a.length, b.length) >= 4 && (a.includes(b) || b.includes(a));
  return Math.min(loadLevenshtein().distance(a, b), contains ? 2 : Infinity);
}
