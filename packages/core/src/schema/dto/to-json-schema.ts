import { setOwn } from '../../support/objects';
import { UNLISTED } from '../explain';
import { DEFS, type JsonSchema, pointerTo, SchemaFault } from '../json-schema';
import type { SchemaDoubt } from '../validator';
import {
  annotationsOf,
  CONVERSIONS,
  describedSchema,
  isTyped,
  refine,
  transformInputOf,
} from './declared-type';
import { doubtsAbout } from './doubts';
import {
  type DtoField,
  fieldsOf,
  hasOwnCondition,
  isNested,
  isOptional,
  rulesOf,
} from './metadata';
import { isAskedFor, isRequired, isUnlisted, keepsInitial, takesNull } from './presence';
import { translate } from './rules';
import { RESERVED_MAP_KEYS, structureOf } from './structure';
import { asTextIfNeeded } from './text-transforms';
import type { DtoClass } from './transformer';

/**
 * `advertised` says all that JSON Schema can. `structure` keeps only types, required fields and
 * unknown fields, which class-validator is lax about, and leaves every other rule to it.
 */
type Purpose = 'advertised' | 'structure';

export function dtoToJsonSchema(dto: DtoClass, purpose: Purpose) {
  const converter = new DtoConverter(purpose, {}, false);
  const schema: JsonSchema = { ...converter.classSchema(dto, ''), $defs: converter.definitions };
  return { schema, doubts: converter.doubts };
}

class DtoConverter {
  readonly doubts: SchemaDoubt[] = [];
  readonly #open = new Set<DtoClass>();
  /** Keyed by constructor, so that two classes of one name stay apart. */
  readonly #recursive = new Map<DtoClass, string>();
  #describer: DtoConverter | undefined;

  /** `onlyDescribes` is for a class that is named but never built, whose decorators do not run. */
  constructor(
    private readonly purpose: Purpose,
    readonly definitions: Record<string, JsonSchema>,
    private readonly onlyDescribes: boolean,
  ) {}

  classSchema(dto: DtoClass, path: string): JsonSchema {
    if (this.#open.has(dto) && !this.#recursive.has(dto)) {
      const name = `${dto.name.replace(/\W/g, '')}_${Object.keys(this.definitions).length + 1}`;
      this.#recursive.set(dto, name);
      this.definitions[name] = {};
    }
    if (this.#recursive.has(dto)) return { $ref: DEFS + this.#recursive.get(dto) };

    this.#open.add(dto);
    try {
      const schema = this.#objectSchema(dto, path);
      const name = this.#recursive.get(dto);
      if (name !== undefined) this.definitions[name] = schema;
      return schema;
    } catch (error) {
      if (this.onlyDescribes && error instanceof SchemaFault) return {};
      throw error;
    } finally {
      this.#open.delete(dto);
    }
  }

  #objectSchema(dto: DtoClass, parent: string): JsonSchema {
    const fields = fieldsOf(dto);
    if (fields.length === 0) {
      throw new SchemaFault(
        `${dto.name} has no class-validator decorators. Give each field one, such as ` +
          `@IsString(), and compile with experimentalDecorators`,
      );
    }
    const isAdvertised = this.purpose === 'advertised';
    const properties: Record<string, JsonSchema> = {};
    const required: string[] = [];
    for (const field of fields) {
      if (isAdvertised && isUnlisted(field)) continue;
      const path = `${parent}/properties${pointerTo(field.key)}`;
      let schema = isAdvertised ? this.#advertised(field, path) : this.#structure(field);
      if (isAdvertised) this.doubts.push(...doubtsAbout(field, schema, path, fields));
      if (isAdvertised && !this.onlyDescribes) schema = asTextIfNeeded(dto, field, schema);
      setOwn(properties, field.key, takesNull(field) ? { ...schema, nullable: true } : schema);
      if (isRequired(field) || (isAdvertised && isAskedFor(field))) required.push(field.key);
    }
    const unlisted = !isAdvertised && { [UNLISTED]: fields.filter(isUnlisted).map((f) => f.key) };
    return { type: 'object', properties, required, additionalProperties: false, ...unlisted };
  }

  #advertised(field: DtoField, path: string): JsonSchema {
    const describer = this.onlyDescribes
      ? this
      : (this.#describer ??= new DtoConverter('advertised', this.definitions, true));
    // A nested class has its own schema already.
    const ofClass = (type: DtoClass) =>
      field.rules.some(isNested) && !this.onlyDescribes ? {} : describer.classSchema(type, path);
    const described = describedSchema(field, ofClass);
    const checked = this.#checked(field, path, described);
    const schema = transformInputOf(field) ?? refine(checked, described);

    const { initial } = field;
    const isConstant = typeof initial !== 'object' || Array.isArray(initial);
    const description = [field.description, schema.description].filter(Boolean).join(' ');
    return {
      ...schema,
      ...annotationsOf(field),
      ...(description && { description }),
      ...(keepsInitial(field) && isConstant && !transformInputOf(field) && { default: initial }),
    };
  }

  #structure(field: DtoField): JsonSchema {
    const { rules, isTransformed } = field;
    if (field.isDropped) return {};
    const described = describedSchema(field, () => ({}));
    const checked = this.#checked(field, '', described);
    const schema = refine(checked, structureOf(described, rules.length === 0));
    const refusesNull = rules.length === 0 || rules.some(isOptional);
    // A transform or a condition can make any JSON valid, and only class-validator can tell.
    const isConditioned = rules.some(hasOwnCondition);
    if (transformInputOf(field) || ((isTransformed || isConditioned) && !rules.some(isNested))) {
      const nullIsAbsent = refusesNull && !isConditioned && !takesNull(field);
      const isKnown = isTyped(schema) || transformInputOf(field) !== undefined;
      return nullIsAbsent && isKnown ? { not: { type: 'null' } } : {};
    }
    // TypeScript's metadata does not show whether a type includes null.
    return isTyped(checked) || refusesNull ? schema : { ...schema, nullable: true };
  }

  /** What the field's rules and its `@Type` say. */
  #checked(field: DtoField, path: string, described: JsonSchema): JsonSchema {
    const { rules } = field;
    const say = (each: boolean) => {
      const schema = translate(rules.filter((rule) => Boolean(rule.each) === each));
      if (this.purpose === 'advertised') return schema;
      return schema.type === undefined ? {} : { type: schema.type };
    };
    const whole = say(false);
    if (field.type?.reflectedType === Map || field.declared === Map) {
      const values = this.#withDeclaredType(say(true), field, `${path}/additionalProperties`);
      const keys = this.purpose === 'structure' && { propertyNames: RESERVED_MAP_KEYS };
      return { ...whole, type: 'object', additionalProperties: values, ...keys };
    }
    const isTypedList = whole.type === undefined && field.type && described.type === 'array';
    if (whole.type !== 'array' && !isTypedList && !rules.some((rule) => rule.each)) {
      return this.#withDeclaredType(whole, field, path);
    }
    const items = this.#withDeclaredType(say(true), field, `${path}/items`);
    return { ...whole, type: 'array', items };
  }

  #withDeclaredType(schema: JsonSchema, field: DtoField, path: string): JsonSchema {
    const { declared, label, rules } = field;
    if (this.onlyDescribes) return schema;
    if (rules.some((rule) => rule.name === 'isDate') && declared !== Date && !field.isTransformed) {
      throw new SchemaFault(`${label} is a Date, which JSON cannot carry. Add @Type(() => Date)`);
    }
    if (!rules.some(isNested)) {
      const conversion = CONVERSIONS.get(declared);
      if (conversion) return { ...conversion, ...schema };
      const hasRules = typeof declared === 'function' && rulesOf(declared as DtoClass).length > 0;
      if (!hasRules || rules.length === 0) return schema;
      throw new SchemaFault(`${label} is a DTO whose rules would not run. Add @ValidateNested()`);
    }

    const discriminator = field.type?.options?.discriminator;
    if (discriminator) {
      const { property, subTypes } = discriminator;
      const anyOf = subTypes.map(({ name, value }, index) =>
        this.#tagged(value, `${path}/anyOf/${index}`, property, name),
      );
      return { anyOf };
    }
    if (field.isTypeChosen) return { type: 'object', additionalProperties: true };
    if (typeof declared !== 'function') {
      throw new SchemaFault(`${label} is nested, but its class is unknown. Add @Type(() => Class)`);
    }
    return this.classSchema(declared as DtoClass, path);
  }

  #tagged(dto: DtoClass, path: string, property: string, tag: string): JsonSchema {
    const schema = this.classSchema(dto, path);
    if (schema.$ref)
      throw new SchemaFault(`${dto.name} is both recursive and a discriminated type`);
    return {
      ...schema,
      properties: { ...schema.properties, [property]: { type: 'string', const: tag } },
      required: [...new Set([property, ...(schema.required ?? [])])],
    };
  }
}
