import type { JsonSchema, SubSchema } from '../json-schema';
import type { SchemaDoubt } from '../validator';
import { CONVERSIONS, isTyped, transformInputOf } from './declared-type';
import { type DtoField, isNested } from './metadata';
import { isRequired } from './presence';

/** Where the schema of a field may mislead a model. */
export function* doubtsAbout(
  field: DtoField,
  schema: JsonSchema,
  path: string,
  siblings: DtoField[],
): Generator<SchemaDoubt> {
  const { label } = field;
  const element = elementOf(schema);
  if (field.isTransformed && !isInputKnown(field, schema)) {
    yield {
      code: 'transform_input_unknown',
      path,
      message: `${label} has a @Transform, which may take another type than the model is shown.`,
      fix:
        'Say what it takes with @ApiProperty({ type: String }), or convert a single value first ' +
        'with @Type(() => String).',
    };
  } else if (!isTyped(element)) {
    const subject = element === schema ? label : `Each item of ${label}`;
    yield {
      code: 'field_untyped',
      path,
      message: `${subject} has no known type, so the model is told that it may be anything.`,
      fix: 'Add a rule such as @IsString(), or @ApiProperty({ type }).',
    };
  }
  if (field.isTypeChosen && field.rules.some(isNested) && !field.type?.options?.discriminator) {
    yield {
      code: 'field_untyped',
      path,
      message: `The @Type of ${label} chooses its class at each call, so the model is not shown its fields.`,
      fix: "Name the classes with @Type's discriminator, or list the fields with @Describe().",
    };
  }
  const isUndocumented = !field.api && siblings.some((other) => other.api);
  if (isUndocumented && !isRequired(field) && field.description === undefined) {
    yield {
      code: 'field_undocumented',
      path,
      message: `${label} is not in your OpenAPI document, and the model is shown it.`,
      fix: 'Add @ApiProperty() or @Describe() to keep it, or @Exclude() to hide it.',
    };
  }
}

function elementOf(schema: JsonSchema): JsonSchema {
  const items: SubSchema | undefined = schema.items;
  return schema.type === 'array' ? elementOf(typeof items === 'object' ? items : {}) : schema;
}

function isInputKnown(field: DtoField, schema: JsonSchema): boolean {
  if (transformInputOf(field) !== undefined) return true;
  // A DTO for a query string documents a boolean or a list, and its transform reads text.
  if (schema.type === 'array') return false;
  if (schema.type === 'boolean') return field.declared === String;
  const isConverted = CONVERSIONS.has(field.declared) || field.rules.some(isNested);
  return isConverted || (field.api !== undefined && isTyped(schema));
}
