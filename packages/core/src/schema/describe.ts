import { getOwn, isRecord, toArray } from '../support/objects';
import { clip } from '../support/text';
import {
  branchesOf,
  conjunctsOf,
  type Definitions,
  jsonTypeOf,
  type SubSchema,
} from './json-schema';

function literalsOf(schema: SubSchema | undefined): unknown[] | undefined {
  if (!isRecord(schema)) return undefined;
  return 'const' in schema ? [schema.const] : schema.enum;
}

/** Whether some value of this JSON type could fit the schema. */
export function admitsType(schema: SubSchema, type: string, definitions: Definitions): boolean {
  if (typeof schema === 'boolean') return schema;
  const admits = (part: SubSchema) => admitsType(part, type, definitions);
  const isType = (own: string) => own === type || (own === 'integer' && type === 'number');
  return (
    (schema.type === undefined || toArray(schema.type).some(isType)) &&
    (literalsOf(schema)?.some((literal) => jsonTypeOf(literal) === type) ?? true) &&
    conjunctsOf(schema, definitions).every(admits) &&
    (branchesOf(schema)?.some(admits) ?? true)
  );
}

/** Whether a union's branch could be the one meant, going by type and by tag fields. */
export function resembles(branch: SubSchema, value: unknown, definitions: Definitions): boolean {
  if (!admitsType(branch, jsonTypeOf(value), definitions)) return false;
  if (typeof branch === 'boolean' || !isRecord(value)) return true;
  const tagsAgree = Object.entries(branch.properties ?? {}).every(([name, field]) => {
    const [tag, ...others] = literalsOf(field) ?? [];
    const given = getOwn(value, name);
    return tag === undefined || others.length > 0 || given === undefined || given === tag;
  });
  return (
    tagsAgree && conjunctsOf(branch, definitions).every((c) => resembles(c, value, definitions))
  );
}

/** What a schema asks for, in a few words. */
export function describeSchema(schema: SubSchema | undefined, definitions: Definitions): string {
  if (!isRecord(schema)) return schema === false ? 'nothing' : 'a value';
  const describe = (part: SubSchema) => describeSchema(part, definitions);
  const alternatives =
    literalsOf(schema)?.map((literal) => JSON.stringify(literal)) ??
    (schema.properties ? undefined : branchesOf(schema)?.map(describe));
  if (alternatives) return clip([...new Set(alternatives)].join(' or '), 600);

  if (schema.properties && schema.required?.length) {
    const fields = schema.required.map((name) => {
      const literals = literalsOf(getOwn(schema.properties, name));
      return literals?.length === 1 ? `${name}: ${JSON.stringify(literals[0])}` : name;
    });
    return `object { ${fields.join(', ')} }`;
  }
  if (schema.type !== undefined) return toArray(schema.type).join(' or ');
  if (schema.required?.length) return `object { ${schema.required.join(', ')} }`;
  return describeSchema(conjunctsOf(schema, definitions)[0], definitions);
}
