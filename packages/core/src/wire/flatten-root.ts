import {
  asObject,
  branchesOf,
  conjunctsOf,
  type Definitions,
  type ObjectSchema,
  type SubSchema,
} from '../schema/json-schema';
import { canonicalJson, remember } from '../support/objects';

export const REFUSED_AT_ROOT = ['anyOf', 'oneOf', 'allOf', 'enum', 'const', 'not'];

/**
 * OpenAI and Anthropic refuse a request whose root schema combines others. This shows the same
 * fields as one plain object. Validation still uses the original.
 */
export function flattenRoot(schema: ObjectSchema): ObjectSchema {
  if (!REFUSED_AT_ROOT.some((keyword) => keyword in schema)) return schema;
  const { properties, required } = fieldsOf(schema, schema.$defs ?? {});
  const flat: ObjectSchema = { ...schema, properties: Object.fromEntries(properties), required };
  for (const keyword of REFUSED_AT_ROOT) delete flat[keyword];
  return flat;
}

interface Fields {
  properties: Map<string, SubSchema>;
  required: string[];
}

function fieldsOf(subSchema: SubSchema, definitions: Definitions): Fields {
  const schema = asObject(subSchema);
  const parts: Fields[] = [
    {
      properties: new Map(Object.entries(schema.properties ?? {})),
      required: schema.required ?? [],
    },
    ...conjunctsOf(schema, definitions).map((part) => fieldsOf(part, definitions)),
  ];
  const branches = branchesOf(schema)?.map((branch) => fieldsOf(branch, definitions));
  if (branches) {
    const isAlwaysRequired = (name: string) => branches.every((b) => b.required.includes(name));
    const required = branches[0]?.required.filter(isAlwaysRequired) ?? [];
    const properties = combine(branches, 'anyOf');
    // A field of the root already says what holds in every branch.
    for (const name of Object.keys(schema.properties ?? {})) properties.delete(name);
    parts.push({ properties, required });
  }
  const required = [...new Set(parts.flatMap((part) => part.required))];
  return { properties: combine(parts, 'allOf'), required };
}

function combine(parts: Fields[], keyword: 'anyOf' | 'allOf'): Map<string, SubSchema> {
  const variants = new Map<string, Map<string, SubSchema>>();
  for (const [name, field] of parts.flatMap((part) => [...part.properties])) {
    remember(variants, name, () => new Map()).set(canonicalJson(field), field);
  }
  return new Map(
    Array.from(variants, ([name, distinct]) => {
      const fields = [...distinct.values()];
      return [name, fields.length > 1 ? { [keyword]: fields } : (fields[0] ?? true)];
    }),
  );
}
