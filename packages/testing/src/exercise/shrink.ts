import { canonicalJson } from '../../../core/src';
import { pathsIn, replaced, valueAt } from './paths';

const MAX_TRIES = 3000;

/**
 * Makes arguments smaller for as long as they still fail. It works on the JSON itself, as the edge
 * values and a user's examples come from no generator that could shrink them.
 */
export async function shrink(
  args: unknown,
  simplest: unknown,
  stillFails: (args: unknown) => Promise<boolean>,
): Promise<unknown> {
  const tried = new Set([canonicalJson(args)]);
  const improve = async (path: readonly string[]) => {
    const value = valueAt(args, path);
    if (value === undefined) return false;
    for (const smaller of smallerThan(value, valueAt(simplest, path))) {
      const candidate = replaced(args, path, smaller);
      const key = canonicalJson(candidate);
      if (tried.has(key) || tried.size > MAX_TRIES) continue;
      tried.add(key);
      if (!(await stillFails(candidate))) continue;
      args = candidate;
      return true;
    }
    return false;
  };
  for (let before; before !== args;) {
    before = args;
    for (const path of pathsIn(args)) while (await improve(path));
  }
  return args;
}

function* smallerThan(value: unknown, simplest: unknown): Generator<unknown> {
  yield undefined;
  if (simplest !== undefined && canonicalJson(simplest).length < canonicalJson(value).length)
    yield simplest;
  if (value === true) yield false;
  if (typeof value === 'number') {
    if (!Number.isInteger(value)) yield Math.trunc(value) || 0;
    else for (let cut = value; cut !== 0; cut = Math.trunc(cut / 2)) yield value - cut;
  }
  if (Array.isArray(value)) yield* withPartsCut(value);
  if (typeof value === 'string') for (const rest of withPartsCut([...value])) yield rest.join('');
}

/** Without all of it, then each half, each quarter, and so on. Of a long list, only at its ends. */
function* withPartsCut<T>(list: T[]): Generator<T[]> {
  for (let size = list.length; size > 0; size >>= 1) {
    for (let at = 0; at < list.length; at += size) {
      if (at < size * 16 || at + size >= list.length) yield list.toSpliced(at, size);
    }
  }
}
