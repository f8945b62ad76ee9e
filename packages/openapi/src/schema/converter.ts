import {
  allowOverlap,
  asObject,
  type Definitions,
  DEFS,
  isRecord,
  type JsonSchema,
  remember,
  setOwn,
  SUBSCHEMA_KEYWORDS,
  type SubSchema,
} from '../../../core/src';
import { plainName, UniqueNames } from '../document/names';
import type { Part } from '../document/part';
import {
  COMBINATORS,
  fieldsOf,
  inEffect,
  isMap,
  isMarked,
  leadsTo,
  withoutLoop,
} from './composition';
import { isKept, respell } from './keywords';

/** Replaces fields of an object by name. `undefined` removes one. */
export type Overrides = ReadonlyMap<string, JsonSchema | undefined>;

/** A schema that others refer to. It is converted once, however many tools need it. */
interface Definition {
  name: string;
  source: Part;
  overrides: Overrides;
  uses: Uses;
  schema?: SubSchema;
}

export type Uses = Set<Definition>;

interface Scope {
  uses: Uses;
  overrides: Overrides;
  /** The definition under way, for as long as the same value is being described. */
  owner?: unknown;
  isBranch?: boolean;
}

const NO_OVERRIDES: Overrides = new Map();
const UNIONS = ['anyOf', 'oneOf'];
const MAX_INLINED_CHARS = 300;

/** Turns the schemas of one document into JSON Schema, for its requests or for its responses. */
export class SchemaConverter {
  readonly #definitions = new Map<Overrides, Map<unknown, Definition>>();
  readonly #names = new UniqueNames();

  /** `absent` marks the fields that do not travel in this direction. */
  constructor(private readonly absent: 'readOnly' | 'writeOnly') {}

  /** Converts an argument's schema, written out at the top, and notes what it refers to. */
  argument(source: Part, uses: Uses, overrides = NO_OVERRIDES): JsonSchema {
    const isBareReference = isRecord(source.value) && Object.keys(source.value).length === 1;
    const top = (isBareReference && source.target()) || source;
    const scope = { uses, overrides: overrides.size > 0 ? overrides : NO_OVERRIDES };
    return asObject(this.#convert(top, { ...scope, owner: top.value }));
  }

  /** The `$defs` for a tool: what it uses, what those use, and so on. */
  definitionsFor(uses: Uses): Definitions {
    const definitions: Definitions = {};
    for (const definition of uses) {
      const { name, source, overrides } = definition;
      const scope = { uses: definition.uses, overrides, owner: source.value };
      setOwn(definitions, name, (definition.schema ??= this.#convert(source, scope)));
      for (const next of definition.uses) uses.add(next);
    }
    return definitions;
  }

  #convert(written: Part, outer: Scope): SubSchema {
    // What is no schema at all is kept too, for core to leave out and to tell of.
    if (!isMap(written)) return written.value as SubSchema;
    const source = inEffect(written);
    const keywords = source.record();
    const scope = { ...outer, overrides: withoutMarked(source, this.absent, outer.overrides) };
    const schema: JsonSchema = {};
    for (const [keyword, value] of Object.entries(keywords)) {
      if (!isKept(keyword, value)) continue;
      setOwn(schema, keyword, this.#keyword(keyword, source.get(keyword), scope, outer));
    }
    // Branches often overlap, and a server that parses into its own types takes the first that fits.
    allowOverlap(schema);
    if (Array.isArray(schema.required)) {
      // A mark beside a `$ref` may have no effect, but its author does not expect the field.
      const isExpected = (name: string) =>
        Object(Object(keywords.properties)[name])[this.absent] !== true;
      schema.required = schema.required.filter(isExpected);
    }
    respell(schema, keywords);
    const target = source.target();
    return target ? this.#withReference(schema, target, outer) : schema;
  }

  #keyword(keyword: string, part: Part, scope: Scope, outer: Scope): unknown {
    const { uses, overrides } = scope;
    const inner = (child: Part) => this.#convert(child, { uses, overrides: NO_OVERRIDES });
    const isRemoved = (name: string) => overrides.has(name) && !overrides.get(name);

    const shape = keyword === 'additionalItems' ? 'one' : SUBSCHEMA_KEYWORDS.get(keyword);
    const isMisshapen =
      shape === 'list' ? !Array.isArray(part.value) : shape === 'map' && !isMap(part);
    if (isMisshapen) return part.value;
    if (COMBINATORS.includes(keyword)) {
      const isBranch = keyword !== 'allOf' && outer.isBranch !== false;
      // A member in place may require a field that its sibling marks as read-only.
      const scopeOf = (member: Part) => ({ ...(member.target() ? outer : scope), isBranch });
      return part.items().map((member) => this.#convert(member, scopeOf(member)));
    }
    if (keyword === 'required' && Array.isArray(part.value)) {
      return part.value.map(String).filter((name) => !isRemoved(name));
    }
    if (keyword === 'properties') {
      const kept = part.entries().filter(([name]) => !isRemoved(name));
      return Object.fromEntries(kept.map(([name, f]) => [name, overrides.get(name) ?? inner(f)]));
    }
    if (shape === undefined) return part.value;
    if (shape === 'map') return Object.fromEntries(part.entries().map(([k, v]) => [k, inner(v)]));
    return shape === 'list' || Array.isArray(part.value) ? part.items().map(inner) : inner(part);
  }

  #withReference(siblings: JsonSchema, target: Part, scope: Scope): JsonSchema {
    const { uses, overrides, owner, isBranch } = scope;
    // A parent may list its children while each child extends the parent. A validator would go
    // round for ever, so the child gets the parent's own rules without the list.
    const loops = owner !== undefined && leadsTo(target, owner, isBranch ? UNIONS : COMBINATORS);
    if (loops || isSmall(target)) {
      const source = loops ? withoutLoop(target, owner) : target;
      const inlined = asObject(this.#convert(source, { uses, overrides }));
      const { description = inlined.description, ...rules } = siblings;
      if (Object.keys(rules).length === 0) return { ...inlined, description };
      return { ...siblings, allOf: [inlined, ...(siblings.allOf ?? [])] };
    }
    const known = remember(this.#definitions, overrides, () => new Map<unknown, Definition>());
    const definition = remember(known, target.value, () => {
      const name = this.#names.claim(plainName(target.place.split('/').at(-1) ?? '', 56) || 'Part');
      return { name, source: target, overrides, uses: new Set<Definition>() };
    });
    uses.add(definition);
    return { ...siblings, $ref: DEFS + definition.name };
  }
}

/** Read-only fields belong to responses, even when required, and write-only ones to requests. */
function withoutMarked(source: Part, mark: string, overrides: Overrides): Overrides {
  const { properties, allOf } = source.record();
  if (!properties && !allOf) return overrides;
  const marked = [...fieldsOf(source, ['allOf'])].filter(([, field]) => isMarked(field, mark));
  if (marked.length === 0) return overrides;
  return new Map([...overrides, ...marked.map(([name]) => [name, undefined] as const)]);
}

/** A short scalar type, such as an id, reads better in place than behind a reference. */
function isSmall({ value }: Part): boolean {
  if (!isRecord(value)) return true;
  const isLeaf = Object.keys(value).every((key) => key !== '$ref' && !SUBSCHEMA_KEYWORDS.has(key));
  return isLeaf && JSON.stringify(value).length <= MAX_INLINED_CHARS;
}
