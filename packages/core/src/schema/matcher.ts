import { remember } from '../support/objects';
import { compile, isTooWideForAjv } from './compiler';
import { type Check, PREDICATE, type Refusal } from './engines/check';
import {
  appliesInPlace,
  type Definitions,
  type JsonSchema,
  mapSubschemas,
  refTarget,
  type SubSchema,
} from './json-schema';
import type { NormalSchema } from './normalize';
import { hooksOf, passes } from './typebox-hooks';

/** Says whether a value fits any part of one schema. Each part is compiled when first asked for. */
export class Matcher {
  readonly definitions: Definitions;
  readonly #validators = new Map<SubSchema, Check>();
  /** Verdicts of the check under way. Without them a recursive union takes exponential time. */
  #verdicts: Map<SubSchema, Map<unknown, boolean>> | undefined;
  /** It then holds for every part, as wording one refusal would compile thousands of branches. */
  #isWide = false;

  constructor(schema: NormalSchema) {
    this.definitions = schema.definitions;
  }

  matches(schema: SubSchema, value: unknown): boolean {
    if (typeof schema === 'boolean') return schema;
    try {
      return this.#validator(schema).accepts(value);
    } finally {
      this.#verdicts = undefined;
    }
  }

  /** The outermost keyword that refuses the value. */
  refusal(schema: SubSchema, value: unknown): Refusal | undefined {
    try {
      return this.#validator(schema).refusal(value);
    } finally {
      this.#verdicts = undefined;
    }
  }

  /** The `then` or the `else` of a schema with an `if`, whichever applies to the value. */
  consequenceOf(schema: JsonSchema, value: unknown): SubSchema | undefined {
    if (schema.if === undefined) return undefined;
    const holds = this.matches(schema.if as SubSchema, value);
    return (holds ? schema.then : schema.else) as SubSchema | undefined;
  }

  #validator(schema: SubSchema): Check {
    return this.#validators.get(schema) ?? this.#compile(schema);
  }

  #compile(schema: SubSchema): Check {
    const formats = new Set<string>();
    const prepared = this.#prepare(schema, formats, false);
    this.#isWide ||= isTooWideForAjv(prepared);
    const validator = compile(prepared, formats, this.#isWide);
    this.#validators.set(schema, validator);
    return validator;
  }

  /**
   * Turns references and refinements into predicates, and notes the formats in use. Where an
   * `unevaluated*` keyword watches, a reference is inlined instead, as a predicate hides its fields.
   */
  #prepare(schema: SubSchema, formats: Set<string>, isWatched: boolean): SubSchema {
    if (typeof schema === 'boolean') return schema;
    isWatched ||= 'unevaluatedProperties' in schema || 'unevaluatedItems' in schema;
    const { $ref: _, ...prepared } = mapSubschemas(schema, (child, path) =>
      this.#prepare(child, formats, isWatched && appliesInPlace(path)),
    );
    if (typeof schema.format === 'string') formats.add(schema.format);

    let target = refTarget(schema, this.definitions);
    if (isWatched && target !== undefined) {
      prepared.allOf = [this.#prepare(target, formats, true), ...(prepared.allOf ?? [])];
      target = undefined;
    }
    const refinements = hooksOf.get(schema)?.refinements ?? [];
    if (target !== undefined || refinements.length > 0) {
      prepared[PREDICATE] = (value: unknown) =>
        (target === undefined || this.#matchesOnce(target, value)) &&
        refinements.every((refinement) => passes(refinement, value));
    }
    return prepared;
  }

  #matchesOnce(schema: SubSchema, value: unknown): boolean {
    const { accepts } = this.#validator(schema);
    if (typeof value !== 'object') return accepts(value);
    const verdicts = remember((this.#verdicts ??= new Map()), schema, () => new Map());
    return remember<unknown, boolean>(verdicts, value, () => accepts(value));
  }
}
