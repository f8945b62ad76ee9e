import { remember, toArray } from '../support/objects';
import {
  childSchema,
  conjunctsOf,
  type Definitions,
  type JsonSchema,
  type SubSchema,
} from './json-schema';
import { hooksOf } from './typebox-hooks';

/** Gives the one outline of these schemas together, so that a recursive schema has finitely many. */
type Find = (schemas: SubSchema[]) => Outline;

export function outlineOf(root: SubSchema, definitions: Definitions): Outline {
  const ids = new Map<SubSchema, number>();
  const outlines = new Map<string, Outline>();
  const find: Find = (schemas) => {
    const distinct = [...new Set(schemas)];
    const key = distinct.map((schema) => remember(ids, schema, () => ids.size)).join();
    return remember(outlines, key, () => new Outline(find, definitions, distinct));
  };
  return find([root]);
}

/** All that a schema declares for one place in a value, wherever in the schema it is said. */
export class Outline {
  /** The fields that it names. */
  readonly names: string[];
  /** It says nothing of fields, so an object here keeps them all. */
  readonly isOpen: boolean;
  readonly admitsObject: boolean;
  readonly admitsList: boolean;
  readonly encoders: ((value: unknown) => unknown)[];
  /** A union, of which a branch has to be chosen before the fields are known. */
  readonly branches: SubSchema[] | undefined;
  readonly #parts: JsonSchema[];
  readonly #unions: SubSchema[][];
  readonly #tupleLength: number;
  readonly #fields = new Map<string, Outline | null>();
  readonly #items: Outline[] = [];
  readonly #choices = new Map<SubSchema | undefined, Outline>();
  /** That of any field which is not named, unless patterns tell such fields apart. */
  #others: Outline | null | undefined;

  constructor(
    private readonly find: Find,
    private readonly definitions: Definitions,
    schemas: SubSchema[],
    outer: { parts: JsonSchema[]; unions: SubSchema[][] } = { parts: [], unions: [] },
    isMerged = false,
  ) {
    const all = new Set(outer.parts);
    const unions = [...outer.unions];
    const gather = (schema: SubSchema) => {
      if (typeof schema === 'boolean' || all.has(schema)) return;
      all.add(schema);
      [...conjunctsOf(schema, definitions), ...conditionalsOf(schema)].forEach(gather);
      const own = [schema.anyOf, schema.oneOf].filter((union) => union !== undefined);
      if (isMerged) own.flat().forEach(gather);
      else unions.push(...own);
    };
    schemas.forEach(gather);

    const parts = (this.#parts = [...all]);
    const added = isMerged ? [] : parts.slice(outer.parts.length);
    this.encoders = added.flatMap((part) => hooksOf.get(part)?.encode ?? []);
    [this.branches, ...this.#unions] = unions;
    this.isOpen = !parts.some(speaksOfFields);
    this.names = [...new Set(parts.flatMap(namesIn))];
    const types = parts.flatMap(({ type = [] }) => toArray(type));
    this.admitsObject = types.length === 0 || types.includes('object');
    this.admitsList = types.length === 0 || types.includes('array');
    this.#tupleLength = Math.max(0, ...parts.map((part) => part.prefixItems?.length ?? 0));
  }

  /** The same place with one of `branches` chosen, or with the fields of them all. */
  choose(branch?: SubSchema): Outline {
    return remember(this.#choices, branch, () => {
      const chosen = branch === undefined ? (this.branches ?? []) : [branch];
      const outer = { parts: this.#parts, unions: this.#unions };
      return new Outline(this.find, this.definitions, chosen, outer, branch === undefined);
    });
  }

  /** `null` for a field that is not declared. */
  field(name: string): Outline | null {
    const known = this.#fields.get(name);
    if (known !== undefined) return known;
    if (this.#fields.size === 0 && this.names.length > 0) {
      for (const one of this.names) this.#fields.set(one, this.#field(one));
      return this.field(name);
    }
    if (this.#others !== undefined) return this.#others;
    const other = this.#field(name);
    if (!this.#parts.some((part) => part.patternProperties)) this.#others = other;
    return other;
  }

  #field(name: string): Outline | null {
    const schemas = this.#parts.map(
      (part) => childSchema(part, name) ?? (part.required?.includes(name) ? true : undefined),
    );
    const isUnevaluated = schemas.every((schema) => schema === undefined);
    const rest = isUnevaluated ? this.#parts.map((part) => part.unevaluatedProperties) : [];
    const declared = [...schemas, ...rest].filter(Boolean) as SubSchema[];
    return declared.length > 0 || this.isOpen ? this.find(declared) : null;
  }

  item(index: number): Outline {
    const place = Math.min(index, this.#tupleLength);
    return (this.#items[place] ??= this.find(
      this.#parts.flatMap<SubSchema>(
        (part) => childSchema(part, place) ?? (part.unevaluatedItems as SubSchema) ?? [],
      ),
    ));
  }
}

/** A field that a condition declares counts as declared, whichever way the condition falls. */
function conditionalsOf({ then, else: otherwise, dependentSchemas = {} }: JsonSchema): SubSchema[] {
  return [
    then ?? true,
    otherwise ?? true,
    ...Object.values(dependentSchemas as object),
  ] as SubSchema[];
}

const namesIn = ({ properties = {}, required = [] }: JsonSchema) => [
  ...Object.keys(properties),
  ...required,
];

function speaksOfFields(schema: JsonSchema): boolean {
  const { properties, patternProperties, additionalProperties, unevaluatedProperties } = schema;
  const named = Object.keys({ ...properties, ...patternProperties });
  return named.length > 0 || additionalProperties === false || unevaluatedProperties === false;
}
