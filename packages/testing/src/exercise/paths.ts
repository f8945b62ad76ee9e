import { getOwn, isRecord } from '../../../core/src';

export type Path = readonly string[];

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) =>
      typeof value === 'object' && value
        ? getOwn(value as Record<string, unknown>, key)
        : undefined,
    root,
  );
}

/** A copy with another value at the path. `undefined` takes the field or the item out. */
export function replaced(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = replaced(valueAt(root, [key]), rest, value);
  if (Array.isArray(root)) {
    return root.toSpliced(Number(key), 1, ...(inner === undefined ? [] : [inner]));
  }
  if (!isRecord(root)) return root;
  return Object.fromEntries(
    Object.entries({ ...root, [key]: inner }).filter(([, field]) => field !== undefined),
  );
}

/** The path of every part, outer ones first. */
export function pathsIn(root: unknown): Path[] {
  const paths: Path[] = [[]];
  for (const path of paths) {
    const value = valueAt(root, path);
    if (typeof value !== 'object' || value === null) continue;
    for (const key of Object.keys(value)) paths.push([...path, key]);
  }
  return paths.slice(1);
}
