import { resembles } from '../schema/describe';
import type { Outline } from '../schema/outline';
import type { Returns } from '../schema/returns';
import { remember, setOwn } from '../support/objects';
import { refuseOpaque, refusing, scalarOf, Walk } from './render-value';

const MAX_DEPTH = 500;

type Fields = Record<string, unknown>;

/**
 * A value as JSON, with only the fields that `returns` declares. The others are never read, so a
 * cycle or a lazy relation among them does no harm. `isJson` is for what has been written already.
 */
export function declaredPart(returns: Returns, value: unknown, isJson = false): unknown {
  const exposed = returns.expose && !isJson ? returns.expose(value, refusing('the result')) : value;
  return new Pruning(returns, returns.hasCodecs && !isJson).visit(returns.outline, exposed, '', 0);
}

class Pruning extends Walk {
  /** What each branch has made of each object. A recursive union would take exponential time. */
  #tried: Map<Outline, Map<unknown, unknown>> | undefined;

  constructor(
    private readonly returns: Returns,
    private readonly encodes: boolean,
  ) {
    super();
  }

  /** `name` is that of the nearest field, for messages. */
  visit(outline: Outline, given: unknown, name: string, depth: number): unknown {
    const value = this.encodes ? outline.encoders.reduce(encoded, given) : given;
    if (outline.branches && (this.encodes || isObject(value))) {
      return this.#union(outline, value, name, depth);
    }
    if (isObject(value)) return this.#object(outline, value, name, depth + 1);
    const isReady = typeof value === 'string' || Number.isFinite(value);
    return isReady ? value : scalarOf(value, refuser(name));
  }

  #object(outline: Outline, value: object, name: string, depth: number): unknown {
    if (depth > MAX_DEPTH) throw refuser(name)('part of a cycle, or nested too deeply');
    const isBare = isPlain(value);
    const data = isBare ? value : this.dataOf(value, refuser(name));
    if (!isObject(data)) return scalarOf(data, refuser(name));
    if (data !== value) return this.#object(outline, data, name, depth + 1);

    // What has the wrong type is not looked into. An empty one fails the check just the same.
    if (Array.isArray(data))
      return outline.admitsList ? this.#list(outline, data, name, depth) : [];
    if (!outline.admitsObject) return {};
    if (!isBare && outline.isOpen) refuseOpaque(data, refuser(name));
    const keys = isBare ? Object.keys(data) : keysWithGetters(data, outline);
    return this.#fields(outline, data as Fields, keys, depth);
  }

  #list(outline: Outline, items: unknown[], name: string, depth: number): unknown[] {
    this.spend(items.length);
    const json: unknown[] = [];
    for (let index = 0; index < items.length; index++) {
      json.push(this.visit(outline.item(index), items[index], name, depth) ?? null);
    }
    return json;
  }

  #fields(outline: Outline, value: Fields, keys: string[], depth: number): Fields {
    this.spend(keys.length + 1);
    const json: Fields = {};
    for (const key of keys) {
      const field = outline.field(key);
      const part = field === null ? undefined : this.visit(field, value[key], key, depth);
      if (part !== undefined) setOwn<unknown>(json, key, part);
    }
    return json;
  }

  /** Of the branches that fit, the one that keeps the most, so that their order loses nothing. */
  #union(outline: Outline, value: unknown, name: string, depth: number): unknown {
    const { matcher } = this.returns;
    let branches = outline.branches ?? [];
    if (!this.encodes && isPlain(value as object)) {
      branches = branches.filter((branch) => resembles(branch, value, matcher.definitions));
      if (branches.length === 1) return this.visit(outline.choose(branches[0]), value, name, depth);
    }
    const under = (chosen: Outline) => {
      if (!isObject(value)) return this.visit(chosen, value, name, depth);
      const tried = remember((this.#tried ??= new Map()), chosen, () => new Map());
      return remember(tried, value, () => this.visit(chosen, value, name, depth));
    };
    const fitting = branches.flatMap((branch) => {
      const json = under(outline.choose(branch));
      return matcher.matches(branch, json) ? [json] : [];
    });
    // With the fields of every branch, the value cannot pass for one by what another left out.
    if (fitting.length === 0) return under(outline.choose());
    return fitting.reduce((best, json) => (sizeOf(json) > sizeOf(best) ? json : best));
  }
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

const sizeOf = (json: unknown) => JSON.stringify(json)?.length ?? 0;

const refuser = (name: string) => refusing(name ? `its field "${name}"` : 'the result');

/** Whether a list or an object stands for itself in JSON. */
function isPlain(value: object): boolean {
  const { toJSON, then, resultForLlm } = value as Fields;
  if (toJSON !== undefined || then !== undefined || resultForLlm !== undefined) return false;
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** A class may give a declared field by a getter, which JSON alone would pass over. */
function keysWithGetters(value: object, { names }: Outline): string[] {
  const inherited = names.filter((name) => name in value && !(name in Object.prototype));
  return [...new Set([...Object.keys(value), ...inherited])];
}

/** A codec that only decodes, or that refuses the value, leaves it to the check as it is. */
function encoded(value: unknown, encode: (value: unknown) => unknown): unknown {
  try {
    return value === undefined ? value : encode(value);
  } catch {
    return value;
  }
}
