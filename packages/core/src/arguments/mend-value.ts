import { admitsType, resembles } from '../schema/describe';
import {
  branchesOf,
  conjunctsOf,
  type JsonSchema,
  jsonTypeOf,
  pointerTo,
  type SubSchema,
} from '../schema/json-schema';
import { mapChildren, OMIT } from '../schema/map-children';
import type { Matcher } from '../schema/matcher';
import { isExact } from '../support/numbers';
import { canonicalJson, getOwn, remember } from '../support/objects';
import type { RepairKind, ToolRepair } from '../types/tool-return';
import type { ArgumentLimits } from './limits';
import { parseEncoded } from './read';

export interface Mended {
  value: unknown;
  repairs: ToolRepair[];
}

const DECODED_KINDS: Record<string, RepairKind> = {
  object: 'double_encoded',
  array: 'double_encoded',
  number: 'quoted_number',
  boolean: 'quoted_boolean',
};

/** Mends the parts of a value that fail their schema and have only one other reading. */
export class ValueMender {
  /** By schema and path, or the parts of a recursive type would multiply the work. */
  readonly #mends = new Map<SubSchema, Map<string, Mended & { from: unknown }>>();

  /** With `nullsOnly`, it only drops the nulls that stand for absent fields. */
  constructor(
    private readonly matcher: Matcher,
    private readonly limits: ArgumentLimits,
    private readonly nullsOnly = false,
  ) {}

  mend(schema: SubSchema, value: unknown, path = '', depth = 0): Mended {
    const repairs: ToolRepair[] = [];
    return { value: this.#mend(schema, value, path, depth, repairs), repairs };
  }

  #mend(schema: SubSchema, given: unknown, path: string, depth: number, repairs: ToolRepair[]) {
    if (typeof schema === 'boolean' || this.matcher.matches(schema, given)) return given;
    let value = this.#decodeString(schema, given, path, depth, repairs);

    value = mapChildren(schema, value, (field, child, key): unknown => {
      const childPath = path + pointerTo(key);
      if (child !== null || !this.#standsForAbsent(schema, key)) {
        return this.#mend(field, child, childPath, depth + 1, repairs);
      }
      repairs.push({ kind: 'null_for_optional', path: childPath });
      return OMIT;
    });
    for (const part of conjunctsOf(schema, this.matcher.definitions)) {
      value = adopt(this.#mendOnce(part, value, path, depth), repairs);
    }
    const reading = this.#mendUnion(branchesOf(schema) ?? [], value, path, depth);
    return reading ? adopt(reading, repairs) : value;
  }

  #decodeString(
    schema: JsonSchema,
    value: unknown,
    path: string,
    depth: number,
    repairs: ToolRepair[],
  ): unknown {
    const admits = (type: string) => admitsType(schema, type, this.matcher.definitions);
    if (this.nullsOnly || typeof value !== 'string' || admits('string')) return value;
    if (!mayBeEncoded(value)) return value;
    const decoded = parseEncoded(value, this.limits, depth);
    const kind = DECODED_KINDS[jsonTypeOf(decoded)];
    if (kind === undefined || !admits(jsonTypeOf(decoded))) return value;
    repairs.push({ kind, path });
    return decoded;
  }

  #standsForAbsent(parent: JsonSchema, key: string | number): boolean {
    if (typeof key === 'number' || parent.required?.includes(key)) return false;
    const field = getOwn(parent.properties, key);
    return field !== undefined && !this.matcher.matches(field, null);
  }

  /** The mend that all workable branches agree on, if there is one. */
  #mendUnion(branches: SubSchema[], value: unknown, path: string, depth: number) {
    if (branches.some((branch) => this.matcher.matches(branch, value))) return undefined;
    const isMeant = (branch: SubSchema) =>
      typeof value === 'string' || resembles(branch, value, this.matcher.definitions);

    const readings: Mended[] = [];
    for (const branch of branches.filter(isMeant)) {
      const mended = this.#mendOnce(branch, value, path, depth);
      if (this.matcher.matches(branch, mended.value)) readings.push(mended);
    }
    const isAmbiguous =
      readings.length > 1 && new Set(readings.map((one) => canonicalJson(one.value))).size > 1;
    return isAmbiguous ? undefined : readings[0];
  }

  #mendOnce(schema: SubSchema, from: unknown, path: string, depth: number): Mended {
    if (typeof from !== 'object') return this.mend(schema, from, path, depth);
    const byPath = remember(this.#mends, schema, () => new Map());
    if (byPath.get(path)?.from !== from) {
      byPath.set(path, { from, ...this.mend(schema, from, path, depth) });
    }
    return byPath.get(path) as Mended;
  }
}

function adopt(mended: Mended, repairs: ToolRepair[]): unknown {
  for (const repair of mended.repairs) repairs.push(repair);
  return mended.value;
}

/** Asks before parsing, as a failed parse is slow and an array may hold a million strings. */
function mayBeEncoded(text: string): boolean {
  const trimmed = text.trim();
  // A long id stays as it is, or the model would be told to send as a string what already is one.
  if (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(trimmed)) return isExact(trimmed);
  return /^(true|false|\[.*\]|\{.*\})$/s.test(trimmed);
}
