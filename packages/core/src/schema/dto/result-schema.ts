import { remember, setOwn } from '../../support/objects';
import { DEFS, type JsonSchema, pointerTo, SchemaFault } from '../json-schema';
import type { SchemaDoubt } from '../validator';
import { annotationsOf, CONVERSIONS, describedSchema, isTyped, refine } from './declared-type';
import { dtoLibraries } from './libraries';
import { type DtoField, fieldsOf, hasOwnCondition, isConditional } from './metadata';
import { mayBeUnset } from './presence';
import { translate } from './rules';
import { CLASS_TO_PLAIN, type DtoClass } from './transformer';

/** Describes the JSON that a DTO is written as. */
export class ResultConverter {
  readonly doubts: SchemaDoubt[] = [];
  readonly definitions: Record<string, JsonSchema> = {};
  readonly #fields = new Map<DtoClass, DtoField[]>();
  readonly #open = new Set<DtoClass>();
  readonly #recursive = new Map<DtoClass, string>();

  /** Those that a result shows. */
  fieldsOf(dto: DtoClass): DtoField[] {
    return remember(this.#fields, dto, () =>
      fieldsOf(dto, CLASS_TO_PLAIN).filter((field) => !field.isDropped && !field.isHidden),
    );
  }

  /** A class that declares nothing, such as a decimal or an id, may be written as anything. */
  classSchema(dto: DtoClass, path: string): JsonSchema {
    if (this.#open.has(dto) || this.#recursive.has(dto)) {
      const name = `${dto.name.replace(/\W/g, '')}_${this.#recursive.size + 1}`;
      return { $ref: DEFS + remember(this.#recursive, dto, () => name) };
    }
    const fields = this.fieldsOf(dto);
    if (fields.length === 0) return {};

    this.#open.add(dto);
    const properties: Record<string, JsonSchema> = {};
    for (const field of fields) {
      const schema = this.#fieldSchema(field, `${path}/properties${pointerTo(field.key)}`);
      setOwn(properties, field.key, schema);
    }
    this.#open.delete(dto);
    const required = fields.filter(isAlwaysThere).map(({ key }) => key);
    const schema = { type: 'object', properties, required };
    const name = this.#recursive.get(dto);
    if (name !== undefined) this.definitions[name] = schema;
    return schema;
  }

  #fieldSchema(field: DtoField, path: string): JsonSchema {
    const { rules, api, description, label } = field;
    const schema = isReworded(field) ? this.#stated(field, path) : this.#typed(field, path);
    if (!isTyped((schema.type === 'array' ? (schema.items ?? {}) : schema) as JsonSchema)) {
      const message = `${label} has no known type, so whatever it holds reaches the model.`;
      const fix = 'Give it a rule such as @IsString(), or @Type(() => Class).';
      this.doubts.push({ code: 'result_unchecked', path, message, fix });
    }
    const nullable = rules.some(isConditional) || (api?.nullable ?? !isAlwaysThere(field));
    return { ...schema, ...annotationsOf(field), ...(description && { description }), nullable };
  }

  /** Only Swagger can say what a transform gives, and only if it was told. */
  #stated(field: DtoField, path: string): JsonSchema {
    const type = field.api?.type === field.designType ? undefined : field.api?.type;
    const stated = { ...field, designType: undefined, api: { ...field.api, type } };
    return describedSchema(stated, (dto) => this.classSchema(dto, path));
  }

  #typed(field: DtoField, path: string): JsonSchema {
    const rules = field.rules.some(hasOwnCondition) ? [] : field.rules;
    const say = (each: boolean) => translate(rules.filter((rule) => Boolean(rule.each) === each));
    const declared = this.#declared(field, path);
    const described = describedSchema(field, (dto) =>
      declared ? {} : this.#onlyNamed(dto, field, path),
    );
    const whole = say(false);
    const one = (ruled: JsonSchema) =>
      declared?.type === 'object' ? declared : { ...declared, ...ruled };

    if (isMap(field)) return { ...whole, type: 'object', additionalProperties: one(say(true)) };
    const isList = [whole.type, described.type].includes('array') || rules.some((r) => r.each);
    if (isList) return refine({ ...whole, type: 'array', items: one(say(true)) }, described);
    // Without TypeScript's metadata, nothing tells a nested object from a list of them.
    if (declared && !CONVERSIONS.has(field.declared) && !field.designType && !whole.type) {
      return { anyOf: [declared, { type: 'array', items: declared }] };
    }
    return refine(one(whole), described);
  }

  /** A class that Swagger or TypeScript names, which class-transformer does not hear of. */
  #onlyNamed(dto: DtoClass, { label }: DtoField, path: string): JsonSchema {
    if (this.fieldsOf(dto).some(({ isTransformed }) => isTransformed)) {
      const message = `${label} has no @Type, so the @Transform of ${dto.name} masks no plain object in it.`;
      const fix = `Add @Type(() => ${dto.name}).`;
      this.doubts.push({ code: 'result_unchecked', path, message, fix });
    }
    return this.classSchema(dto, path);
  }

  /** What `@Type` says of the field, or of each of its items. */
  #declared(field: DtoField, path: string): JsonSchema | undefined {
    const { type, declared, label } = field;
    const { property = '', subTypes } = type?.options?.discriminator ?? {};
    if (subTypes) {
      const anyOf = subTypes.map(({ name, value }) => {
        const tag = { properties: { [property]: { const: name } }, required: [property] };
        return { ...tag, allOf: [this.classSchema(value, path)] };
      });
      return { type: 'object', anyOf };
    }
    if (field.isTypeChosen) {
      throw new SchemaFault(
        `the @Type of ${label} chooses its class at each call, so nothing says which fields to ` +
          `leave out. Name the classes with @Type's discriminator`,
      );
    }
    if (typeof declared !== 'function') return undefined;
    return CONVERSIONS.get(declared) ?? this.classSchema(declared as DtoClass, path);
  }
}

export const isMap = ({ type, declared, designType }: DtoField) =>
  [type?.reflectedType, declared, designType].includes(Map);

function isAlwaysThere(field: DtoField): boolean {
  const { rules, api } = field;
  return rules.length > 0 ? !mayBeUnset(field) : api !== undefined && api.required !== false;
}

/** Whether `@Transform` writes it as something that its rules and its type do not describe. */
export function isReworded({ isTransformed, rules, property }: DtoField): boolean {
  if (!isTransformed || rules[0] === undefined) return isTransformed;
  return dtoLibraries()
    .storage.findTransformMetadatas(rules[0].target as DtoClass, property, CLASS_TO_PLAIN)
    .some(({ options }) => options?.toPlainOnly);
}
