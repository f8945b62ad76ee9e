import { exposedFieldsOf } from '../schema/dto/to-plain';
import { kindOf } from '../support/kinds';
import { abandon, isThenable } from '../support/maybe-async';
import { mapValues } from '../support/objects';

export const NO_VALUE_TEXT = 'Done. The tool returned no value.';

/** Data nested deeper than this takes the careful path, which also finds cycles. */
const PLAIN_DEPTH = 32;

const BOXES = ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'];

/** A result that has no faithful text. */
export class UnrenderableValue extends Error {}

export function renderValue(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === undefined) return NO_VALUE_TEXT;
  if (isPlainJson(value, PLAIN_DEPTH)) return JSON.stringify(value);
  const json = toJson(value, new Set(), 'the result');
  return typeof json === 'string' ? json : (JSON.stringify(json) ?? NO_VALUE_TEXT);
}

/** Whether `JSON.stringify` would lose nothing. Asking is far cheaper than using a replacer. */
function isPlainJson(value: unknown, levels: number): boolean {
  if (typeof value === 'string' || typeof value === 'boolean') return true;
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return value === undefined;
  if (value === null) return true;
  if (levels === 0) return false;
  if (Array.isArray(value)) {
    for (const item of value) if (!isPlainJson(item, levels - 1)) return false;
    return true;
  }
  if (value.constructor !== Object) return false;
  for (const key in value) if (!isPlainJson(value[key as keyof object], levels - 1)) return false;
  return true;
}

function toJson(value: unknown, ancestors: Set<object>, path: string): unknown {
  const refuse = (what: string) => new UnrenderableValue(`${path} is ${what}`);
  if (typeof value === 'function' || typeof value === 'symbol') throw refuse(`a ${typeof value}`);
  // In quotes, so that a reader who parses the text does not round them or see null.
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
  if (typeof value !== 'object' || value === null) return value;
  if (ancestors.has(value)) throw refuse('part of a cycle');
  if (isThenable(value)) {
    abandon(value);
    throw refuse('a promise that was not awaited');
  }

  ancestors.add(value);
  const data = exposedFieldsOf(value, refuse) ?? dataOf(value);
  const child = (item: unknown, key: string | number) => toJson(item, ancestors, `${path}[${key}]`);
  let json: unknown;
  if (Array.isArray(data)) json = data.map(child);
  else if (data === value) json = mapValues(data as Record<string, unknown>, child);
  else json = toJson(data, ancestors, path);
  ancestors.delete(value);
  return json;
}

/** What stands for an object in JSON, one level deep. For a record, that is itself. */
function dataOf(value: object): unknown {
  const kind = kindOf(value);
  if (kind === 'Date') return (value as Date).toJSON() ?? 'Invalid Date';
  if (kind === 'Map') {
    const entries = [...(value as Map<unknown, unknown>)];
    return entries.every(([key]) => typeof key === 'string')
      ? Object.fromEntries(entries)
      : entries;
  }
  // An error's other fields may hold a stack or a whole request, credentials included.
  if (kind === 'Error' || kind === 'DOMException' || value instanceof Error) {
    return { name: (value as Error).name, message: (value as Error).message };
  }
  if (kind === 'RegExp') return String(value);
  if (BOXES.includes(kind)) return value.valueOf();
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return toJSON.call(value);
  return Symbol.iterator in value ? [...(value as Iterable<unknown>)] : value;
}
