import { exposedFieldsOf } from '../schema/dto/to-plain';
import { abandon, isThenable } from '../support/maybe-async';
import { mapValues } from '../support/objects';
import { dataOf, isOpaque } from './object-data';

export const NO_VALUE_TEXT = 'Done. The tool returned no value.';

/** Data nested deeper than this takes the careful path, which also finds cycles. */
const PLAIN_DEPTH = 32;

/** Parts that are shared, and lists that never end, can make a small value into an endless text. */
const MAX_VALUES = 20_000_000;

/** The careful path copies each object, so there one counts for this many values. */
const OBJECT_WEIGHT = 8;

/** A result that has no faithful text. */
export class UnrenderableValue extends Error {}

export function renderValue(value: unknown): string {
  return renderWithin(MAX_VALUES, value);
}

export function renderWithin(maxValues: number, value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === undefined) return NO_VALUE_TEXT;
  if (new Walk(maxValues).isPlainJson(value, PLAIN_DEPTH)) return JSON.stringify(value);
  const json = new Walk(maxValues).toJson(value, new Set(), 'the result');
  return typeof json === 'string' ? json : (JSON.stringify(json) ?? NO_VALUE_TEXT);
}

/** One pass over a value, which gives up past a number of values. */
export class Walk {
  constructor(private left = MAX_VALUES) {}

  /** Whether `JSON.stringify` would lose nothing. Asking is far cheaper than using a replacer. */
  isPlainJson(value: unknown, levels: number): boolean {
    if (typeof value === 'string' || typeof value === 'boolean') return true;
    if (typeof value === 'number') return Number.isFinite(value);
    if (typeof value !== 'object') return value === undefined;
    if (value === null) return true;
    if (levels === 0) return false;
    if (Array.isArray(value)) {
      this.spend(value.length);
      for (const item of value) if (!this.isPlainJson(item, levels - 1)) return false;
      return true;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype || 'resultForLlm' in value) return false;
    for (const key in value) {
      this.spend(1);
      if (!this.isPlainJson(value[key as keyof object], levels - 1)) return false;
    }
    return true;
  }

  toJson(value: unknown, ancestors: Set<object>, path: string): unknown {
    const refuse = refusing(path);
    if (typeof value !== 'object' || value === null) return scalarOf(value, refuse);
    if (ancestors.has(value)) throw refuse('part of a cycle');

    ancestors.add(value);
    const data = this.dataOf(value, refuse);
    if (data === value) refuseOpaque(value, refuse);
    const child = (item: unknown, key: string | number) => {
      this.spend(1);
      return this.toJson(item, ancestors, `${path}[${key}]`);
    };
    let json: unknown;
    if (Array.isArray(data)) json = Array.from(data, child);
    else if (data === value) json = mapValues(data as Record<string, unknown>, child);
    else json = this.toJson(data, ancestors, path);
    ancestors.delete(value);
    return json;
  }

  /** What stands for an object, one level deep, under its class's rules. */
  dataOf(value: object, refuse: Refuse): unknown {
    if (isThenable(value)) {
      abandon(value);
      throw refuse('a promise that was not awaited');
    }
    this.spend(OBJECT_WEIGHT);
    return exposedFieldsOf(value, refuse) ?? dataOf(value, (count) => this.spend(count));
  }

  spend(count: number): void {
    if ((this.left -= count) >= 0) return;
    throw new UnrenderableValue('the result holds too many values. Return a part of it');
  }
}

type Refuse = (what: string) => Error;

export function refusing(path: string): Refuse {
  return (what) => new UnrenderableValue(`${path} is ${what}`);
}

export function scalarOf(value: unknown, refuse: Refuse): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') throw refuse(`a ${typeof value}`);
  // In quotes, so that a reader who parses the text does not round them or see null.
  if (typeof value === 'bigint') return String(value);
  return typeof value === 'number' && !Number.isFinite(value) ? String(value) : value;
}

export function refuseOpaque(value: object, refuse: Refuse): void {
  if (!isOpaque(value)) return;
  const kind = value.constructor?.name || 'object';
  throw refuse(`a ${kind} with no public fields. Return plain data, or give it toJSON`);
}

/** Whether `text` is all of the value, as a result with no `returns` would show it. */
export function isTextOf(value: unknown, text: string): boolean {
  try {
    return renderValue(value) === text;
  } catch {
    return false;
  }
}
