import { cloneJson, isRecord, remember, setOwn } from '../support/objects';
import { branchesOf, conjunctsOf, type JsonSchema, refTarget, type SubSchema } from './json-schema';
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

/** Gives a valid value its defaults, then runs its codecs. The value itself is left as it is. */
export class Completer {
  readonly #defaults = new Map<JsonSchema, [name: string, value: unknown][]>();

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
    let filled = mapChildren(schema, value, (field, child, key) =>
      this.#fill(field, child, childOf(given, key), filling),
    );
    // A recursive type whose default is an object would otherwise be filled for ever.
    if (isRecord(filled) && !filling.includes(schema)) {
      const copy = { ...filled };
      for (const [name, fallback] of this.#defaultsOf(schema)) {
        if (Object.hasOwn(copy, name)) continue;
        const field = schema.properties?.[name] ?? true;
        const fresh = cloneJson(fallback);
        setOwn(copy, name, this.#fill(field, fresh, fresh, [...filling, schema]));
        filled = copy;
      }
    }
    for (const part of this.#applicable(schema, given)) {
      filled = this.#fill(part, filled, given, filling);
    }
    return filled;
  }

  #applicable(schema: JsonSchema, value: unknown): SubSchema[] {
    const parts = conjunctsOf(schema, this.matcher.definitions);
    const chosen = [branchesOf(schema)?.find((branch) => this.matcher.matches(branch, value))];
    if (schema.if !== undefined) {
      const holds = this.matcher.matches(schema.if as SubSchema, value);
      chosen.push((holds ? schema.then : schema.else) as SubSchema | undefined);
    }
    const all = [...parts, ...chosen.filter((part) => part !== undefined)];
    return all.filter((part) => this.#isFirstVisit(part, value));
  }

  #isFirstVisit(schema: SubSchema, value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return true;
    const seen = remember((this.#visited ??= new Map()), schema, () => new Set<unknown>());
    return !seen.has(value) && Boolean(seen.add(value));
  }

  #defaultsOf(schema: JsonSchema): [string, unknown][] {
    let defaults = this.#defaults.get(schema);
    if (defaults) return defaults;
    defaults = Object.entries(schema.properties ?? {})
      .map(([name, field]) => [name, field, this.#declaredDefault(field)] as const)
      .filter(([, field, value]) => value !== undefined && this.matcher.matches(field, value))
      .map(([name, , value]) => [name, value]);
    this.#defaults.set(schema, defaults);
    return defaults;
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
