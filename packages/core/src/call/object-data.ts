import { kindOf } from '../support/kinds';

const BOXES = ['Number', 'String', 'Boolean', 'BigInt', 'Symbol'];

/** A private member, as written or as a compiler spells it for older targets. */
const PRIVATE_MEMBER = /(^|[\s;{}.])#[\p{L}_$]|__classPrivateField|__privateAdd|\.set\(this,/u;

/**
 * What stands for an object in JSON, one level deep. For a record, that is itself. `spend` is told
 * of items before they are gathered, and throws if there are too many.
 */
export function dataOf(value: object, spend: (count: number) => void): unknown {
  if (Array.isArray(value) && !('toJSON' in value)) return value;
  // Another call's result also holds what was hidden from the model.
  if ('resultForLlm' in value && 'ok' in value && 'meta' in value) return value.resultForLlm;
  const kind = kindOf(value);
  if (kind === 'Date') return (value as Date).toJSON() ?? 'Invalid Date';
  if (kind === 'Map') {
    const entries = [...(value as Map<unknown, unknown>)];
    const isRecordLike = entries.every(([key]) => typeof key === 'string');
    return isRecordLike ? Object.fromEntries(entries) : entries;
  }
  // An error's other fields may hold a stack or a whole request, credentials included.
  if (kind === 'Error' || kind === 'DOMException' || value instanceof Error) {
    return { name: (value as Error).name, message: (value as Error).message };
  }
  if (kind === 'RegExp') return String(value);
  if (BOXES.includes(kind)) return value.valueOf();
  if (ArrayBuffer.isView(value)) spend((value as Partial<Uint8Array>).length ?? 0);
  const { toJSON } = value as { toJSON?: unknown };
  if (typeof toJSON === 'function') return toJSON.call(value);
  if (!(Symbol.iterator in value)) return value;
  return Array.from(value as Iterable<unknown>, (item) => {
    spend(1);
    return item;
  });
}

/** Whether an object would be shown as `{}`, though it holds something that JSON cannot reach. */
export function isOpaque(value: object): boolean {
  if (Array.isArray(value) || Object.keys(value).length > 0) return false;
  if (kindOf(value) !== 'Object') return true;
  for (let level = Object.getPrototypeOf(value); isClassLevel(level);) {
    const members = Object.values(Object.getOwnPropertyDescriptors(level));
    if (Reflect.ownKeys(value).length > 0 || members.some(holdsData)) return true;
    if (PRIVATE_MEMBER.test(String(level.constructor))) return true;
    level = Object.getPrototypeOf(level);
  }
  return false;
}

const holdsData = ({ get, value, enumerable }: PropertyDescriptor) =>
  get !== undefined || (enumerable === true && typeof value !== 'function');

function isClassLevel(prototype: object | null): prototype is object {
  return prototype !== null && Object.getPrototypeOf(prototype) !== null;
}
