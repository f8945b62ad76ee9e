import { cloneJson, isRecord, mapValues, remember, setOwn } from '../support/objects';
import {
  appliesInPlace,
  branchesOf,
  conjunctsOf,
  type JsonSchema,
  mapSubschemas,
  refTarget,
  type SubSchema,
} from './json-schema';
import { mapChildren } from './map-children';
import type { Matcher } from './matcher';
import { hooksOf } from './typebox-hooks';

/** A codec refused a value that its schema allowed. */
export class DecodeFault extends Error {
  constructor(
    readonly path: (string | number)[],
    readonly value: unknown,
    cause: unknown,
  ) {
    super('A codec failed.', { cause });
  }
}

/** Where one schema has defaults, so that a call walks only the parts that can get any. */
interface FillPlan {
  /** Those of its own fields that are valid. */
  defaults: { name: string; field: SubSchema; fallback: unknown }[];
  /** There may be more inside its fields or items. */
  hasNested: boolean;
  /** There may be more in its references, branches or conditions. */
  hasParts: boolean;
}

/** Gives a valid value its defaults, then runs its codecs. The value itself is left as it is. */
export class Completer {
  readonly #plans = new Map<JsonSchema, FillPlan>();
  /** What the walk under way has done. Parts that share a recursive field would double the work. */
  #visited: Map<SubSchema, Set<unknown>> | undefined;

  constructor(private readonly matcher: Matcher) {}

  /** Defaults that would make the whole invalid, such as a second field of a `oneOf`, stay out. */
  withDefaults(schema: SubSchema, value: unknown): unknown {
    const filled = this.#walk(() => this.#fill(schema, value, value, []));
    return filled === value || this.matcher.matches(schema, filled) ? filled : value;
  }

  decoded(schema: SubSchema, value: unknown): unknown {
    return this.#walk(() => this.#decode(schema, value, value, []));
  }

  #walk(walk: () => unknown): unknown {
    try {
      return walk();
    } finally {
      this.#visited = undefined;
    }
  }

  /** `plain` is `value` before any codec ran; branches are chosen by it. */
  #decode(schema: SubSchema, value: unknown, plain: unknown, path: (string | number)[]): unknown {
    if (typeof schema === 'boolean') return value;
    const decode = hooksOf.get(schema)?.decode;
    let decoded = mapChildren(schema, value, (field, child, key) =>
      this.#decode(field, child, childOf(plain, key), [...path, key]),
    );
    for (const part of this.#applicable(schema, plain)) {
      decoded = this.#decode(part, decoded, plain, path);
    }
    try {
      return decode ? decode(decoded) : decoded;
    } catch (cause) {
      throw new DecodeFault(path, plain, cause);
    }
  }

  /** `given` is `value` as the caller wrote it; branches are chosen by it. */
  #fill(schema: SubSchema, value: unknown, given: unknown, filling: JsonSchema[]): unknown {
    if (typeof schema === 'boolean' || typeof value !== 'object' || given === undefined) {
      return value;
    }
    const { defaults, hasNested, hasParts } = this.#planOf(schema);
    let filled: unknown = value;
    if (hasNested) {
      filled = mapChildren(schema, value, (field, child, key) =>
        this.#fill(field, child, childOf(given, key), filling),
      );
    }
    // A recursive type whose default is an object would otherwise be filled for ever.
    if (isRecord(filled) && !filling.includes(schema)) {
      let copy: Record<string, unknown> | undefined;
      for (const { name, field, fallback } of defaults) {
        if (Object.hasOwn(filled, name)) continue;
        const fresh = cloneJson(fallback);
        // Adding a field to a spread copy is several times slower than adding it to this one.
        copy ??= mapValues(filled, (child) => child);
        setOwn(copy, name, this.#fill(field, fresh, fresh, [...filling, schema]));
      }
      filled = copy ?? filled;
    }
    if (!hasParts) return filled;
    for (const part of this.#applicable(schema, given)) {
      filled = this.#fill(part, filled, given, filling);
    }
    return filled;
  }

  #applicable(schema: JsonSchema, value: unknown): SubSchema[] {
    const { matcher } = this;
    const parts = [
      ...conjunctsOf(schema, matcher.definitions),
      branchesOf(schema)?.find((branch) => matcher.matches(branch, value)),
      matcher.consequenceOf(schema, value),
    ];
    return parts.filter((part) => part !== undefined).filter((p) => this.#isFirstVisit(p, value));
  }

  #isFirstVisit(schema: SubSchema, value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return true;
    const seen = remember((this.#visited ??= new Map()), schema, () => new Set<unknown>());
    return !seen.has(value) && Boolean(seen.add(value));
  }

  #planOf(schema: JsonSchema): FillPlan {
    return remember(this.#plans, schema, () => {
      const plan: FillPlan = { defaults: [], hasNested: false, hasParts: '$ref' in schema };
      for (const [name, field] of Object.entries(schema.properties ?? {})) {
        const fallback = this.#declaredDefault(field);
        if (fallback === undefined || !this.matcher.matches(field, fallback)) continue;
        plan.defaults.push({ name, field, fallback });
      }
      mapSubschemas(schema, (child, path) => {
        if (this.#mayFill(child)) plan[appliesInPlace(path) ? 'hasParts' : 'hasNested'] = true;
        return child;
      });
      return plan;
    });
  }

  #mayFill(schema: SubSchema): boolean {
    if (typeof schema === 'boolean') return false;
    const { defaults, hasNested, hasParts } = this.#planOf(schema);
    return defaults.length > 0 || hasNested || hasParts;
  }

  #declaredDefault(schema: SubSchema | undefined): unknown {
    if (!isRecord(schema)) return undefined;
    if ('default' in schema) return schema.default;
    return this.#declaredDefault(refTarget(schema, this.matcher.definitions));
  }
}

function childOf(value: unknown, key: string | number): unknown {
  const parent = Object(value) as Record<string | number, unknown>;
  return Object.hasOwn(parent, key) ? parent[key] : undefined;
}
