import { types } from 'node:util';
import { isRecord } from '../../core/src';

/** Marks a value that JSON has no form for. An object that has this key of its own is marked too. */
const TAG = '$type';

const READERS = {
  bigint: BigInt,
  number: Number,
  date: (time: number) => new Date(time),
  map: (entries: [unknown, unknown][]) => new Map(entries),
  set: (items: unknown[]) => new Set(items),
  bytes: (base64: string) => Buffer.from(base64, 'base64'),
  object: Object.fromEntries,
};

const tagged = (type: keyof typeof READERS, value: unknown) => ({ [TAG]: type, value });

function write(this: Record<string, unknown>, key: string, value: unknown): unknown {
  // `value` has been through `toJSON` already.
  const raw = this[key];
  if (typeof raw === 'bigint') return tagged('bigint', String(raw));
  if (typeof raw === 'number' && !Number.isFinite(raw)) return tagged('number', String(raw));
  if (typeof raw !== 'object' || raw === null) return value;
  if (types.isDate(raw)) return tagged('date', raw.getTime());
  if (types.isMap(raw)) return tagged('map', [...raw]);
  if (types.isSet(raw)) return tagged('set', [...raw]);
  if (types.isUint8Array(raw)) return tagged('bytes', Buffer.from(raw).toString('base64'));
  if (types.isNativeError(raw)) return { name: raw.name, message: raw.message };
  return isRecord(value) && TAG in value ? tagged('object', Object.entries(value)) : value;
}

function read(_key: string, value: unknown): unknown {
  if (!isRecord(value) || !(TAG in value)) return value;
  const reader = READERS[value[TAG] as keyof typeof READERS] as (value: unknown) => unknown;
  return reader(value.value);
}

/** JSON that also keeps a BigInt, Date, Map, Set or Buffer. It throws on a cycle. */
export function encodeValue(value: unknown): string | undefined {
  return JSON.stringify(value, write);
}

export function decodeValue(text: string | undefined): unknown {
  return text === undefined ? undefined : JSON.parse(text, text.includes(TAG) ? read : undefined);
}

/** A copy of `value`. Throws at the first part that JSON would drop or change, without showing it. */
export function requireJson(value: unknown, what: string): unknown {
  if (value === undefined) return undefined;
  const text = JSON.stringify(value, function (this: Record<string, unknown>, key, written) {
    if (isJsonPart(this[key])) return written;
    const where = key === '' ? 'it is not' : `its part "${key}" is not`;
    throw new TypeError(`${what} must be plain JSON to cross the queue, and ${where}.`);
  });
  return JSON.parse(text);
}

function isJsonPart(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return ['string', 'boolean', 'undefined'].includes(typeof value);
  if (value === null || Array.isArray(value)) return true;
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
