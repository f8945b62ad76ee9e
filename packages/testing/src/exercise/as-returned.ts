import { keysOfPointer, type ToolError } from '../../../core/src';
import { valueAt } from './paths';

/** `returns` is checked on the result's JSON, where a NaN is a string. A test needs to hear of the NaN. */
export function asReturned(error: ToolError, origin: unknown): ToolError {
  let { message } = error;
  for (const { path, expected, received } of error.issues ?? []) {
    const value = nonString(valueAt(origin, keysOfPointer(path)));
    if (value === undefined || received !== 'a string') continue;
    const line = `- ${path || 'the result'}: expected ${expected}, got `;
    message = message.replace(line + received, () => line + value);
  }
  return { ...error, message };
}

function nonString(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  if (typeof value === 'bigint') return `the BigInt ${value}`;
  return value instanceof Date ? 'a Date' : undefined;
}
