import { setOwn } from '../support/objects';
import { utf8Length } from '../support/text';
import { ArgumentFault, type ArgumentLimits, requireExact, tooDeep, tooManyBytes } from './limits';

/** Copies parsed arguments as JSON would carry them, so that nothing changes the caller's. */
export function copyValue(root: unknown, limits: ArgumentLimits): unknown {
  let bytes = 0;
  const count = (size: number) => {
    if ((bytes += size) > limits.maxBytes) throw tooManyBytes(limits);
  };

  function copy(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null) {
      count(sizeOfScalar(value));
      return value;
    }
    if (depth >= limits.maxDepth) throw tooDeep(limits);
    const source = value as Record<string, unknown>;
    if (typeof source.toJSON === 'function') return copy(source.toJSON(), depth + 1);
    if (!Array.isArray(value) && Symbol.iterator in value)
      throw notJson('a Map, a Set or the like');
    count(1);
    if (Array.isArray(value)) return Array.from(value, (item) => copy(item ?? null, depth + 1));

    const fields: Record<string, unknown> = {};
    for (const key of Object.keys(source)) {
      if (source[key] === undefined) continue;
      count(sizeOfScalar(key));
      setOwn(fields, key, copy(source[key], depth + 1));
    }
    return fields;
  }

  return copy(root, 0);
}

const notJson = (what: string) =>
  new ArgumentFault('invalid_arguments', `The arguments hold ${what}, which is not JSON.`);

/** The bytes of its JSON text and of one separator, not counting escapes. */
function sizeOfScalar(value: unknown): number {
  if (typeof value === 'string') return utf8Length(value) + 3;
  if (typeof value === 'boolean' || value === null) return 5;
  if (typeof value !== 'number') throw notJson(`a ${typeof value}`);
  const literal = String(value);
  requireExact(literal);
  return literal.length + 1;
}
