import { asObject, type JsonSchema, mapSubschemas, type SubSchema } from '../schema/json-schema';
import { isRecord, mapValues } from '../support/objects';
import { preview } from '../support/text';

/** The 2025 protocol takes no `true` or `false` as the schema of a top-level field. */
export function withObjectFields(schema: JsonSchema): JsonSchema {
  const { properties = {} } = schema;
  if (Object.values(properties).every(isRecord)) return schema;
  return { ...schema, properties: mapValues(properties, asObject) };
}

/** Asks an MCP client to repeat an argument in an HTTP header, for proxies to route by. */
export const MCP_HEADER = 'x-mcp-header';

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ['string', 'integer', 'boolean'];
const FIELD = /^(\/properties\/[^/]*)+$/;

/** Where a normalised schema breaks the rules for these. A client must then leave out the tool. */
export function mcpHeaderFaults(schema: SubSchema): { path: string; problem: string }[] {
  const faults: { path: string; problem: string }[] = [];
  const names = new Set<string>();

  function problemOf(name: unknown, type: unknown, path: string): string | undefined {
    if (typeof name !== 'string' || !TOKEN.test(name)) return 'is no valid header name';
    if (!FIELD.test(path)) return 'is not on a field that is reached through properties alone';
    if (!TYPES.includes(type)) return 'is on a field whose type is not string, integer or boolean';
    if (names.has(name.toLowerCase())) return 'is used twice';
    names.add(name.toLowerCase());
    return undefined;
  }

  function visit(part: SubSchema, path: string): SubSchema {
    if (!isRecord(part)) return part;
    const name = part[MCP_HEADER];
    const problem = name !== undefined && problemOf(name, part.type, path);
    if (problem) faults.push({ path, problem: `${MCP_HEADER} ${preview(name)} ${problem}` });
    return mapSubschemas(part, (child, step) => visit(child, path + step));
  }
  visit(schema, '');
  return faults;
}
