import { cloneJson, isRecord, mapValues, setOwn } from '../support/objects';
import { preview } from '../support/text';
import {
  appliesInPlace,
  type Definitions,
  DEFS,
  type JsonSchema,
  mapSubschemas,
  pointerTo,
  refTarget,
  SchemaFault,
  SUBSCHEMA_KEYWORDS,
  type SubSchema,
} from './json-schema';
import { KEYWORD_RULES, MAX_WIDTHS } from './keywords';
import { enterScope, type Referent, resolveReference, type Scope } from './references';
import { hooksOf, readHooks } from './typebox-hooks';
import { upgradeKeywords } from './upgrade';

/** A well-formed 2020-12 schema with no `$id`, whose every `$ref` names one of `definitions`. */
export interface NormalSchema {
  root: SubSchema;
  definitions: Definitions;
  hasDefaults: boolean;
  hasCodecs: boolean;
}

const DROPPED = new Set([
  ...['$schema', '$id', 'id', '$anchor', '$dynamicAnchor', '$recursiveAnchor', '$vocabulary'],
  ...['$defs', 'definitions', '$async', '~kind', '~optional', '~readonly', '~refine', '~codec'],
]);

/** Decides what may be left out of a schema. `part` is the copy that will lack it. */
export interface Leniency {
  skips(part: JsonSchema, keyword: string, value: unknown): boolean;
  /** Throws the fault, unless the copy may go on without the keyword. */
  forgive(part: JsonSchema, keyword: string, fault: SchemaFault): void;
}

/** Copies a schema of any draft into normal form, and throws a `SchemaFault` if it is malformed. */
export function normalizeSchema(
  source: Record<string, unknown>,
  respell = upgradeKeywords,
  leniency?: Leniency,
): NormalSchema {
  return new Normalizer(respell, leniency).run(source);
}

class Normalizer {
  readonly #result: NormalSchema = {
    root: true,
    definitions: {},
    hasDefaults: false,
    hasCodecs: false,
  };
  /** `null` marks a schema whose copy is under way. */
  readonly #copies = new Map<object, JsonSchema | null>();
  readonly #referenced = new Map<unknown, Referent & { name: string }>();

  constructor(
    private readonly respell: typeof upgradeKeywords,
    private readonly leniency: Leniency | undefined,
  ) {}

  run(source: Record<string, unknown>): NormalSchema {
    const result = this.#result;
    result.root = this.#schema(source, { schema: source }, '#');
    for (const { name, target, scope } of this.#referenced.values()) {
      result.definitions[name] = this.#schema(target, scope, DEFS + name);
    }
    if (this.#referenced.size > 0) refuseEndlessReferences(result.definitions);
    return result;
  }

  #schema(source: unknown, outer: Scope, path: string): SubSchema {
    if (typeof source === 'boolean') return source;
    if (!isRecord(source)) return this.#without({}, '', fault(path, 'a schema', source));
    const known = this.#copies.get(source);
    if (known) return known;
    if (known === null) throw new SchemaFault(`${path} contains itself. Use $ref for recursion`);
    this.#copies.set(source, null);

    const scope = enterScope(source, outer);
    const upgraded = this.respell(source);
    const copy: JsonSchema = {};
    for (const keyword of Object.keys(upgraded)) {
      const value = upgraded[keyword];
      if (value === undefined || DROPPED.has(keyword)) continue;
      if (this.leniency?.skips(copy, keyword, value)) continue;
      try {
        setOwn(copy, keyword, this.#keyword(keyword, value, scope, `${path}/${keyword}`));
      } catch (error) {
        this.#without(copy, keyword, error);
      }
    }
    if (copy.prefixItems?.length === 0) delete copy.prefixItems;

    const hooks = readHooks(source);
    if (hooks) hooksOf.set(copy, hooks);
    if (hooks?.decode) this.#result.hasCodecs = true;
    if ('default' in copy) this.#result.hasDefaults = true;
    this.#copies.set(source, copy);
    return copy;
  }

  #without(copy: JsonSchema, keyword: string, error: unknown): JsonSchema {
    if (this.leniency === undefined || !(error instanceof SchemaFault)) throw error;
    this.leniency.forgive(copy, keyword, error);
    return copy;
  }

  #keyword(keyword: string, value: unknown, scope: Scope, path: string): unknown {
    const rule = KEYWORD_RULES.get(keyword);
    if (rule && !rule[1](value)) throw fault(path, rule[0], value);
    refuseTooWide(keyword, value, path);
    if (keyword === '$ref') return DEFS + this.#definitionName(value, scope, path);

    const child = (source: unknown, key: string | number) =>
      this.#schema(source, scope, path + pointerTo(key));
    switch (SUBSCHEMA_KEYWORDS.get(keyword)) {
      case 'one':
        return this.#schema(value, scope, path);
      case 'list':
        return (value as unknown[]).map(child);
      case 'map':
        return mapValues(value as Record<string, unknown>, child);
      default:
        if (typeof value === 'bigint') throw fault(path, 'a JSON value', value);
        return typeof value === 'function' ? undefined : cloneJson(value);
    }
  }

  #definitionName(reference: unknown, scope: Scope, path: string): string {
    const referent = typeof reference === 'string' && resolveReference(reference, scope);
    if (!referent) throw fault(path, 'a reference to a part of this schema', reference);
    const known = this.#referenced.get(referent.target);
    if (known) return known.name;

    const { definitions } = this.#result;
    const stem = /[A-Za-z\d][\w.-]*$/.exec(reference.slice(-64))?.[0] ?? 'Root';
    let name = stem;
    for (let n = 2; name in definitions; n++) name = `${stem}${n}`;
    definitions[name] = true;
    this.#referenced.set(referent.target, { ...referent, name });
    return name;
  }
}

function fault(path: string, expected: string, found: unknown): SchemaFault {
  return new SchemaFault(`${path} must be ${expected}, but is ${preview(found)}`);
}

function refuseTooWide(keyword: string, value: unknown, path: string): void {
  const limit = MAX_WIDTHS.get(keyword);
  if (limit === undefined) return;
  const { length } = Array.isArray(value) ? value : Object.keys(value as object);
  if (length > limit)
    throw new SchemaFault(`${path} has ${length} entries, over the limit of ${limit}`);
}

/** A reference that comes back to itself without entering a field or an item never ends. */
function refuseEndlessReferences(definitions: Definitions): void {
  const finished = new Map<SubSchema, boolean>();
  const visit = (schema: SubSchema, name: string) => {
    if (typeof schema === 'boolean' || finished.get(schema)) return;
    if (finished.has(schema)) {
      throw new SchemaFault(`${DEFS}${name} refers to itself without describing a value`);
    }
    finished.set(schema, false);
    visit(refTarget(schema, definitions) ?? true, name);
    mapSubschemas(schema, (child, path) => {
      if (appliesInPlace(path)) visit(child, name);
      return child;
    });
    finished.set(schema, true);
  };
  for (const [name, schema] of Object.entries(definitions)) visit(schema, name);
}
