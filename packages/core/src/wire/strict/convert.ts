import { admitsType } from '../../schema/describe';
import {
  asObject,
  branchesOf,
  type Definitions,
  DEFS,
  type JsonSchema,
  jsonTypeOf,
  type ObjectSchema,
  pointerTo,
  type SubSchema,
} from '../../schema/json-schema';
import { fieldNames } from '../../schema/root';
import { getOwn, setOwn, toArray } from '../../support/objects';
import { preview } from '../../support/text';
import { CONSTRAINTS, type Dialect } from './dialects';
import { mergeConjuncts } from './merge';
import { orNull } from './nulls';
import { type Obstacle, OBSTACLES } from './obstacles';
import { enumsByType, isAmbiguous } from './unions';

export interface Conversion {
  /** Usable only if there are no obstacles. */
  schema: JsonSchema;
  obstacles: Obstacle[];
  /** Constraints that the vendor will not enforce. They move into the description. */
  unenforced: { path: string; keywords: string[] }[];
}

const SHAPING = ['type', 'properties', 'items', 'enum', 'const', '$ref', 'allOf', 'anyOf', 'oneOf'];
const ANNOTATIONS = ['description', 'title', 'default', 'examples', 'deprecated', '$comment'];
const HINTS = new Set(['default', 'examples', 'deprecated']);

/** Merged references are copied, so a recursive or much-shared one needs a bound. */
const MAX_DEPTH = 64;
const MAX_SCHEMAS = 50_000;

export function convertToStrict(root: ObjectSchema, dialect: Dialect): Conversion {
  return new Converter(root.$defs ?? {}, dialect).run(root);
}

class Converter {
  readonly #obstacles: Obstacle[] = [];
  readonly #unenforced: Conversion['unenforced'] = [];
  /** `null` marks a definition whose conversion is under way. */
  readonly #converted = new Map<string, JsonSchema | null>();
  #depth = 0;
  #budget = MAX_SCHEMAS;

  constructor(
    private readonly definitions: Definitions,
    private readonly dialect: Dialect,
  ) {}

  run(root: ObjectSchema): Conversion {
    const schema = this.#convert(root, '');
    if (this.#converted.size > 0) schema.$defs = Object.fromEntries(this.#converted) as Definitions;
    return { schema, obstacles: this.#obstacles, unenforced: this.#unenforced };
  }

  #convert(source: SubSchema, path: string): JsonSchema {
    if (this.#budget < 0) return {};
    if (this.#depth > MAX_DEPTH || --this.#budget < 0) {
      this.#budget = -1;
      return this.#refuse(path, 'recursion');
    }
    const isReference = Object.keys(asObject(source)).every(
      (keyword) => keyword === '$ref' || ANNOTATIONS.includes(keyword),
    );
    const schema = isReference ? asObject(source) : mergeConjuncts(source, this.definitions);
    this.#depth++;
    const shape = schema.$ref ? this.#reference(schema.$ref, path) : this.#shape(schema, path);
    this.#depth--;
    return this.#annotate(shape, schema, path);
  }

  #reference($ref: string, path: string): JsonSchema {
    const name = $ref.slice(DEFS.length);
    if (!this.#converted.has(name)) {
      this.#converted.set(name, null);
      const target = getOwn(this.definitions, name) ?? true;
      this.#converted.set(name, this.#convert(target, `/$defs${pointerTo(name)}`));
    } else if (this.#converted.get(name) === null && !this.dialect.takesRecursion) {
      this.#refuse(path, 'recursion');
    }
    return { $ref };
  }

  #shape(schema: JsonSchema, path: string): JsonSchema {
    // Branches that only narrow, such as "one of these is required", are a constraint.
    const branches = branchesOf(schema);
    if (branches?.some((branch) => SHAPING.some((keyword) => keyword in asObject(branch)))) {
      if (path !== '') return this.#union(schema, branches, path);
    }
    const literals = 'const' in schema ? [schema.const] : schema.enum;
    if (literals && path !== '') return this.#literals(literals, schema, path);

    const type = schema.type ?? (schema.properties && 'object') ?? (schema.items && 'array');
    if (!type) return this.#refuse(path, 'untyped');
    return {
      type,
      ...(toArray(type).includes('object') && this.#object(schema, path)),
      ...(toArray(type).includes('array') && this.#array(schema, path)),
    };
  }

  #literals(literals: unknown[], schema: JsonSchema, path: string): JsonSchema {
    const allowed = literals.filter((one) => admitsType(schema, jsonTypeOf(one), this.definitions));
    const types = [...new Set(allowed.map(jsonTypeOf))];
    if (types.length === 0 || types.includes('object') || types.includes('array')) {
      return this.#refuse(path, 'literal');
    }
    if (this.#refusesEscapes(allowed)) return this.#refuse(path, 'escape');
    if (types.length === 1) return { type: types[0], enum: allowed };
    return this.dialect.takesMixedEnums ? { type: types, enum: allowed } : enumsByType(allowed);
  }

  #refusesEscapes(values: unknown[]): boolean {
    return !this.dialect.takesEscapes && values.some((one) => JSON.stringify(one).includes('\\'));
  }

  /** No keyword may stand beside a union, so those that do are moved into each branch. */
  #union(schema: JsonSchema, branches: SubSchema[], path: string): JsonSchema {
    const keyword = schema.anyOf ? 'anyOf' : 'oneOf';
    const shared = Object.fromEntries(
      Object.entries(schema).filter(([key]) => key !== keyword && !ANNOTATIONS.includes(key)),
    );
    const hasShared = Object.keys(shared).length > 0;
    const whole = branches.map((branch) => (hasShared ? { allOf: [branch, shared] } : branch));
    if (this.dialect.requiresEveryField && isAmbiguous(whole, this.definitions)) {
      this.#refuse(path, 'ambiguousUnion');
    }
    return { anyOf: whole.map((one, index) => this.#convert(one, `${path}/${keyword}/${index}`)) };
  }

  #object(schema: JsonSchema, path: string): JsonSchema {
    const { properties: fields = {}, required = [] } = schema;
    const isDeclared = (name: string) => Object.hasOwn(fields, name);
    const others = schema.additionalProperties ?? schema.unevaluatedProperties;
    // A root with no fields is how most tools say that they take nothing.
    const isFreeForm = others === undefined && Object.keys(fields).length === 0 && path !== '';
    if (others || schema.patternProperties || isFreeForm) return this.#refuse(path, 'map');
    if (!required.every(isDeclared)) return this.#refuse(path, 'undeclared');
    if (!this.#conditionalFields(schema).every(isDeclared)) this.#refuse(path, 'conditional');
    if (this.#refusesEscapes(Object.keys(fields))) this.#refuse(path, 'escape');

    const properties: Record<string, JsonSchema> = {};
    for (const [name, field] of Object.entries(fields)) {
      if (field === false) continue;
      const at = `${path}/properties${pointerTo(name)}`;
      const mustBeSent = this.dialect.requiresEveryField && !required.includes(name);
      setOwn(properties, name, mustBeSent ? this.#optional(field, at) : this.#convert(field, at));
    }
    return {
      properties,
      required: this.dialect.requiresEveryField ? Object.keys(properties) : required,
      additionalProperties: false,
    };
  }

  #conditionalFields(schema: JsonSchema): string[] {
    const dependents = Object.values(schema.dependentSchemas ?? {});
    const parts = [schema.then, schema.else, ...dependents, ...(branchesOf(schema) ?? [])];
    return parts.flatMap((part) => fieldNames(part as SubSchema, this.definitions));
  }

  #optional(field: SubSchema, path: string): JsonSchema {
    const before = this.#obstacles.length;
    const converted = this.#convert(field, path);
    if (!admitsType(field, 'null', this.definitions)) return orNull(converted);
    const nullIsAbsence = mergeConjuncts(field, this.definitions).default === null;
    if (!nullIsAbsence && this.#obstacles.length === before) this.#refuse(path, 'nullOrAbsent');
    return converted;
  }

  #array(schema: JsonSchema, path: string): JsonSchema {
    if (schema.prefixItems) return this.#refuse(path, 'tuple');
    if (!schema.items) return this.#refuse(path, 'untypedItems');
    return { items: this.#convert(schema.items, `${path}/items`) };
  }

  /** Adds the keywords that the vendor takes, and says the others in words. */
  #annotate(shape: JsonSchema, schema: JsonSchema, path: string): JsonSchema {
    const isBare = shape.anyOf !== undefined || shape.$ref !== undefined;
    const [annotated, hints, lost] = [{ ...shape }, [] as string[], [] as string[]];
    for (const [keyword, value] of Object.entries(schema)) {
      const isConstraint = CONSTRAINTS.has(keyword) && !isBare;
      if (!isBare && this.dialect.keeps(keyword, value)) annotated[keyword] = value;
      else if (isConstraint || (HINTS.has(keyword) && value !== null)) {
        hints.push(`${keyword}: ${preview(value, 400)}`);
        if (isConstraint) lost.push(keyword);
      }
    }
    if (lost.length > 0) this.#unenforced.push({ path, keywords: lost });

    const note = hints.length > 0 && `(${hints.join(', ')})`;
    const description = [schema.description, note].filter(Boolean).join(' ');
    if (description === '') return annotated;
    // OpenAI refuses any keyword beside a reference.
    const wraps = shape.$ref !== undefined && this.dialect.vendor === 'OpenAI';
    return { ...(wraps ? { anyOf: [shape] } : annotated), description };
  }

  #refuse(path: string, kind: keyof typeof OBSTACLES): JsonSchema {
    const [reason, fix] = OBSTACLES[kind];
    this.#obstacles.push({ path, reason, fix });
    return {};
  }
}
