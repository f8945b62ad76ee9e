import type { ErrorObject, ValidateFunction } from 'ajv/dist/2020';
import { mapValues, remember } from '../support/objects';
import { compile, PREDICATE } from './compiler';
import { type Definitions, mapSubschemas, refTarget, type SubSchema } from './json-schema';
import type { NormalSchema } from './normalize';
import { hooksOf } from './typebox-hooks';

/** Says whether a value fits any part of one schema. Each part is compiled when first asked for. */
export class Matcher {
  readonly definitions: Definitions;
  readonly #keepsReferences: boolean;
  readonly #validators = new Map<SubSchema, ValidateFunction>();
  /** Verdicts of the check under way. Without them a recursive union takes exponential time. */
  #verdicts: Map<SubSchema, Map<unknown, boolean>> | undefined;

  constructor(schema: NormalSchema) {
    this.definitions = schema.definitions;
    this.#keepsReferences = schema.tracksEvaluation;
  }

  matches(schema: SubSchema, value: unknown): boolean {
    if (typeof schema === 'boolean') return schema;
    try {
      return this.#validator(schema)(value);
    } finally {
      this.#verdicts = undefined;
    }
  }

  /** The outermost keyword that refuses the value. */
  refusal(schema: SubSchema, value: unknown): ErrorObject | undefined {
    return this.matches(schema, value) ? undefined : this.#validator(schema).errors?.at(-1);
  }

  #validator(schema: SubSchema): ValidateFunction {
    return this.#validators.get(schema) ?? this.#compile(schema);
  }

  #compile(schema: SubSchema): ValidateFunction {
    const formats = new Set<string>();
    let prepared = this.#prepare(schema, formats);
    if (this.#keepsReferences && typeof prepared === 'object') {
      const $defs = mapValues(this.definitions, (one) => this.#prepare(one, formats));
      prepared = { ...prepared, $defs };
    }
    const validator = compile(prepared, formats);
    this.#validators.set(schema, validator);
    return validator;
  }

  /** Turns references and refinements into predicates, and notes the formats in use. */
  #prepare(schema: SubSchema, formats: Set<string>): SubSchema {
    if (typeof schema === 'boolean') return schema;
    const prepared = mapSubschemas(schema, (child) => this.#prepare(child, formats));
    if (typeof schema.format === 'string') formats.add(schema.format);

    const target = this.#keepsReferences ? undefined : refTarget(schema, this.definitions);
    const refinements = hooksOf.get(schema)?.refinements ?? [];
    if (target !== undefined) delete prepared.$ref;
    if (target !== undefined || refinements.length > 0) {
      prepared[PREDICATE] = (value: unknown) =>
        (target === undefined || this.#matchesOnce(target, value)) &&
        refinements.every((refinement) => refinement.check(value));
    }
    return prepared;
  }

  #matchesOnce(schema: SubSchema, value: unknown): boolean {
    const validate = this.#validator(schema);
    if (typeof value !== 'object') return validate(value);
    const verdicts = remember((this.#verdicts ??= new Map()), schema, () => new Map());
    return remember<unknown, boolean>(verdicts, value, () => validate(value));
  }
}
