/** Defers work, usually the loading of a library, until its result is first needed. */
export function lazy<T>(create: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= create());
}
