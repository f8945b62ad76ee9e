import { isRecord, toArray } from '../support/objects';

type Source = Record<string, unknown>;

const OLD_KEYWORDS = [
  'nullable',
  'dependencies',
  'additionalItems',
  '$recursiveRef',
  '$dynamicRef',
];

function isOld(schema: Source): boolean {
  return (
    Array.isArray(schema.items) ||
    typeof schema.required === 'boolean' ||
    typeof schema.exclusiveMinimum === 'boolean' ||
    typeof schema.exclusiveMaximum === 'boolean' ||
    schema.type === 'RegExp' ||
    OLD_KEYWORDS.some((keyword) => keyword in schema)
  );
}

/** Respells one level of an older draft, or of OpenAPI 3.0, as JSON Schema 2020-12. */
export function upgradeKeywords(source: Source): Source {
  const required = requiredByFlag(source);
  if (required === undefined && !isOld(source)) return source;

  const { nullable, dependencies, additionalItems, $recursiveRef, $dynamicRef, ...schema } = source;
  schema.$ref ??= $recursiveRef ?? $dynamicRef;
  if (required ?? typeof schema.required === 'boolean') schema.required = required;
  if (Array.isArray(schema.items)) {
    schema.prefixItems = schema.items;
    schema.items = additionalItems;
  }
  upgradeBound(schema, 'minimum', 'exclusiveMinimum');
  upgradeBound(schema, 'maximum', 'exclusiveMaximum');
  if (isRecord(dependencies)) splitDependencies(schema, dependencies);
  if (schema.type === 'RegExp' && !schema.flags) {
    Object.assign(schema, { type: 'string', pattern: schema.source });
    schema.source = schema.flags = undefined;
  }
  return nullable === true ? allowNull(schema) : schema;
}

/** Draft 3 marked a field with `required: true` on the field itself. */
function requiredByFlag({ properties, required }: Source): unknown[] | undefined {
  if (!isRecord(properties)) return undefined;
  const flagged = Object.keys(properties).filter(
    (name) => (properties[name] as Source | undefined)?.required === true,
  );
  if (flagged.length === 0) return undefined;
  return [...new Set([...(Array.isArray(required) ? required : []), ...flagged])];
}

function upgradeBound(schema: Source, inclusive: string, exclusive: string): void {
  if (schema[exclusive] === false) schema[exclusive] = undefined;
  if (schema[exclusive] !== true) return;
  schema[exclusive] = schema[inclusive];
  schema[inclusive] = undefined;
}

function splitDependencies(schema: Source, dependencies: Source): void {
  for (const [name, dependency] of Object.entries(dependencies)) {
    const keyword = Array.isArray(dependency) ? 'dependentRequired' : 'dependentSchemas';
    schema[keyword] = { ...(schema[keyword] as Source), [name]: dependency };
  }
}

function allowNull(schema: Source): Source {
  if (schema.$ref ?? schema.allOf ?? schema.anyOf ?? schema.oneOf) {
    const { description, ...rest } = schema;
    return { description, anyOf: [rest, { type: 'null' }] };
  }
  if (schema.type !== undefined) schema.type = [...new Set([...toArray(schema.type), 'null'])];
  if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  return schema;
}
