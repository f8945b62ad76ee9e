import { branchesOf, childSchema, conjunctsOf, pointerTo } from '../schema/json-schema';
import type { Params } from '../schema/params';
import { getOwn, isRecord, mapValues } from '../support/objects';
import type { JsonSchema, SubSchema } from '../types/json-schema';

type Key = string | number;

/** The fields that a schema declares at one place, for comparing two JSON values there. */
export class Fields {
  readonly #schemas: JsonSchema[];

  constructor(
    private readonly params: Params,
    schemas: (SubSchema | undefined)[] = [params.root],
  ) {
    // A Set visits what is added during iteration.
    const all = new Set(schemas);
    for (const schema of all) {
      if (!isRecord(schema)) continue;
      const parts = [conjunctsOf(schema, params.matcher.definitions), branchesOf(schema) ?? []];
      for (const part of [...parts.flat(), schema.then, schema.else]) all.add(part as SubSchema);
    }
    this.#schemas = [...all].filter((schema) => isRecord(schema));
  }

  declares(key: string): boolean {
    return this.#schemas.some(({ properties }) => getOwn(properties, key) !== undefined);
  }

  /** `given`, with the declared fields that only `final` has. */
  withMissing(given: unknown, final: unknown): unknown {
    const filled = this.#each(given, final, (inner, a, b) => inner.withMissing(a, b));
    if (!isRecord(filled) || !isRecord(final)) return filled;
    const missing = Object.entries(final).filter(([key]) => this.#isMissing(key, filled));
    return { ...filled, ...Object.fromEntries(missing) };
  }

  /** `value`, less the undeclared fields that `other` lacks. */
  withoutUndeclared(value: unknown, other: unknown): unknown {
    const inside = this.#each(value, other, (inner, a, b) => inner.withoutUndeclared(a, b));
    if (!isRecord(inside) || !isRecord(other)) return inside;
    const stays = ([key]: [string, unknown]) => this.declares(key) || Object.hasOwn(other, key);
    return Object.fromEntries(Object.entries(inside).filter(stays));
  }

  /** The path of a declared field that has a value in `final`, and is not in `shown`. */
  firstMissing(shown: unknown, final: unknown): string | undefined {
    if (typeof shown !== 'object' || typeof final !== 'object' || !shown || !final)
      return undefined;
    for (const [key, value] of Object.entries(final)) {
      if (value !== null && this.#isMissing(key, shown)) return pointerTo(key);
      const inner = this.#inside(Array.isArray(final) ? Number(key) : key);
      const path = inner.firstMissing(getOwn(shown as Record<string, unknown>, key), value);
      if (path !== undefined) return pointerTo(key) + path;
    }
    return undefined;
  }

  #isMissing(key: string, from: object): boolean {
    return !Object.hasOwn(from, key) && this.declares(key);
  }

  #inside(key: Key): Fields {
    const children = this.#schemas.map((schema) => childSchema(schema, key));
    return new Fields(this.params, children);
  }

  #each(a: unknown, b: unknown, change: (inner: Fields, a: unknown, b: unknown) => unknown) {
    const at = (child: unknown, key: Key) =>
      typeof child === 'object'
        ? change(this.#inside(key), child, getOwn(Object(b), `${key}`))
        : child;
    if (Array.isArray(a)) return a.map(at);
    return isRecord(a) ? mapValues(a, at) : a;
  }
}

/** Whether two JSON values have the same fields, at every depth at which both have fields. */
export function haveSameFields(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.every((item, at) => haveSameFields(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return true;
  const keys = Object.keys(a);
  const isShared = (key: string) => Object.hasOwn(b, key) && haveSameFields(a[key], b[key]);
  return keys.length === Object.keys(b).length && keys.every(isShared);
}
