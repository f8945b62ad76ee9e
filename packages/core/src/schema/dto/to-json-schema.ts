import { getOwn, setOwn } from '../../support/objects';
import { messageOf } from '../../support/text';
import { DEFS, type JsonSchema, SchemaFault } from '../json-schema';
import { type DtoField, type FieldRule, fieldsOf } from './metadata';
import { RULES } from './rules';
import type { DtoClass } from './transformer';

/**
 * `advertised` says all that JSON Schema can. `structure` keeps only types, required fields and
 * unknown fields, which class-validator is lax about, and leaves every other rule to it.
 */
type Purpose = 'advertised' | 'structure';

const CONVERSIONS = new Map<unknown, JsonSchema>([
  [String, { type: 'string' }],
  [Number, { type: 'number' }],
  [Boolean, { type: 'boolean' }],
  [Date, { type: 'string', format: 'date-time' }],
  [Object, { type: 'object' }],
]);

export function dtoToJsonSchema(dto: DtoClass, purpose: Purpose): JsonSchema {
  const converter = new DtoConverter(purpose);
  return { ...converter.classSchema(dto), $defs: converter.definitions };
}

class DtoConverter {
  readonly definitions: Record<string, JsonSchema> = {};
  readonly #open = new Set<DtoClass>();
  /** Keyed by constructor, so that two classes of one name stay apart. */
  readonly #recursive = new Map<DtoClass, string>();

  constructor(private readonly purpose: Purpose) {}

  classSchema(dto: DtoClass): JsonSchema {
    if (this.#open.has(dto) && !this.#recursive.has(dto)) {
      this.#recursive.set(dto, `${dto.name.replace(/\W/g, '')}_${this.#recursive.size + 1}`);
    }
    if (this.#recursive.has(dto)) return { $ref: DEFS + this.#recursive.get(dto) };

    this.#open.add(dto);
    const schema = this.#objectSchema(dto);
    this.#open.delete(dto);
    const name = this.#recursive.get(dto);
    if (name !== undefined) this.definitions[name] = schema;
    return schema;
  }

  #objectSchema(dto: DtoClass): JsonSchema {
    const fields = fieldsOf(dto);
    if (fields.length === 0) {
      throw new SchemaFault(
        `${dto.name} has no class-validator decorators. Give each field one, such as ` +
          `@IsString(), and compile with experimentalDecorators`,
      );
    }
    const initial = initialValuesOf(dto);
    const properties: Record<string, JsonSchema> = {};
    const required: string[] = [];
    for (const field of fields) {
      const fallback = initial[field.property];
      const schema = this.#fieldSchema(field, `${dto.name}.${field.property}`);
      const isConstant = typeof fallback !== 'object' || Array.isArray(fallback);
      const showsDefault = this.purpose === 'advertised' && isConstant;
      setOwn(properties, field.key, showsDefault ? { ...schema, default: fallback } : schema);
      if (fallback === undefined && !isOmittable(field)) required.push(field.key);
    }
    return { type: 'object', properties, required, additionalProperties: false };
  }

  #fieldSchema(field: DtoField, label: string): JsonSchema {
    const { rules, isTransformed } = field;
    // A transform or a condition can make any JSON valid, and only class-validator can tell.
    const isUnknowable = isTransformed || rules.some(hasOwnCondition);
    if (this.purpose === 'structure' && isUnknowable && !rules.some(isNested)) return {};

    const whole = this.#translate(rules.filter((rule) => !rule.each));
    const isList = whole.type === 'array' || rules.some((rule) => rule.each);
    const single = isList ? this.#translate(rules.filter((rule) => rule.each)) : whole;
    const element = this.#withDeclaredType(single, field, label);
    const schema = isList ? { ...whole, type: 'array', items: element } : element;
    const description = [field.description, schema.description].filter(Boolean).join(' ');
    return description ? { ...schema, description } : schema;
  }

  #translate(rules: FieldRule[]): JsonSchema {
    const schema: JsonSchema = {};
    for (const { name = '', constraints = [] } of rules) {
      const keywords = getOwn(RULES, name)?.(...(constraints as never[]));
      const wasInteger = schema.type === 'integer';
      Object.assign(schema, keywords, wasInteger && { type: 'integer' });
    }
    if (schema.type === 'string' && rules.some((rule) => rule.name === 'isNotEmpty')) {
      schema.minLength ??= 1;
    }
    if (this.purpose === 'advertised') return schema;
    return schema.type === undefined ? {} : { type: schema.type };
  }

  #withDeclaredType(schema: JsonSchema, field: DtoField, label: string): JsonSchema {
    const declared = field.type?.typeFunction?.();
    const has = (name: string) => field.rules.some((rule) => rule.name === name);
    if (has('isDate') && declared !== Date && !field.isTransformed) {
      throw new SchemaFault(`${label} is a Date, which JSON cannot carry. Add @Type(() => Date)`);
    }
    const conversion = CONVERSIONS.get(declared);
    if (conversion && !field.rules.some(isNested)) return { ...conversion, ...schema };
    if (!field.rules.some(isNested)) {
      if (typeof declared !== 'function' || fieldsOf(declared as DtoClass).length === 0)
        return schema;
      throw new SchemaFault(`${label} is a DTO whose rules would not run. Add @ValidateNested()`);
    }

    const discriminator = field.type?.options?.discriminator;
    if (discriminator) {
      const { property, subTypes } = discriminator;
      return { anyOf: subTypes.map(({ name, value }) => this.#tagged(value, property, name)) };
    }
    if (typeof declared !== 'function') {
      throw new SchemaFault(`${label} is nested, but its class is unknown. Add @Type(() => Class)`);
    }
    return this.classSchema(declared as DtoClass);
  }

  #tagged(dto: DtoClass, property: string, tag: string): JsonSchema {
    const schema = this.classSchema(dto);
    if (schema.$ref)
      throw new SchemaFault(`${dto.name} is both recursive and a discriminated type`);
    return {
      ...schema,
      properties: { ...schema.properties, [property]: { type: 'string', const: tag } },
      required: [...new Set([property, ...(schema.required ?? [])])],
    };
  }
}

function initialValuesOf(dto: DtoClass): Record<string, unknown> {
  try {
    return new dto() as Record<string, unknown>;
  } catch (error) {
    throw new SchemaFault(`${dto.name} cannot be built without arguments (${messageOf(error)})`);
  }
}

const isOmittable = ({ rules }: DtoField) =>
  rules.some(isConditional) || rules.every((rule) => rule.validateIf);
const hasOwnCondition = (rule: FieldRule) =>
  rule.validateIf !== undefined || (isConditional(rule) && !isOptional(rule));
const isConditional = (rule: FieldRule) => rule.type === 'conditionalValidation';
const isOptional = (rule: FieldRule) => rule.name === 'isOptional';
const isNested = (rule: FieldRule) => rule.type === 'nestedValidation';
