import {
  asObject,
  type JsonSchema,
  mapSubschemas,
  someSchema,
  type SubSchema,
} from '../schema/json-schema';
import { toArray } from '../support/objects';
import type { ToolSchema } from '../types/model';
import { flattenRoot } from './flatten-root';
import { withObjectFields } from './mcp';
import { escapeField, renameFields, wireName } from './names';
import { loosenLoops } from './reference-loops';
import type { SchemaFormat, WireSchema } from './shapes';
import { planStrict } from './strict/plan';

/** A tool as one provider takes it, before it is laid out in that provider's fields. */
export interface ShownTool {
  name: string;
  description: string;
  parameters: WireSchema;
  strict: boolean;
}

export function showTools(
  format: SchemaFormat,
  tools: readonly ToolSchema[],
  strict: boolean,
): ShownTool[] {
  const plan = strict ? planStrict(format, tools) : undefined;
  return tools.map((tool, index) => {
    const strictSchema = plan?.[index]?.schema;
    const schema = strictSchema ?? looseSchema(format, tool);
    return {
      name: wireName(tool.name, format),
      description: tool.description,
      parameters: (format === 'anthropic' ? withEscapedFields(schema) : schema) as WireSchema,
      strict: strictSchema !== undefined,
    };
  });
}

function looseSchema(format: SchemaFormat, { parameters }: ToolSchema): SubSchema {
  if (format === 'mcp') return withObjectFields(parameters);
  const flat = flattenRoot(parameters);
  if (format === 'gemini') return loosenLoops(flat).schema;
  return format.startsWith('openai') && someSchema(flat, lacksItems) ? withItems(flat) : flat;
}

/** OpenAI refuses an array with no schema in `items`, even a tuple. */
function lacksItems({ type, items }: JsonSchema): boolean {
  return typeof items !== 'object' && toArray(type).includes('array');
}

function withItems(schema: SubSchema): SubSchema {
  if (typeof schema === 'boolean') return schema;
  const copy = mapSubschemas(schema, withItems);
  if (!lacksItems(copy)) return copy;
  if (copy.items === false) copy.maxItems ??= copy.prefixItems?.length ?? 0;
  return { ...copy, items: {} };
}

function withEscapedFields(schema: SubSchema): JsonSchema {
  const root = asObject(schema);
  const properties = renameFields(root.properties, escapeField);
  if (properties === root.properties) return root;
  return { ...root, properties, required: root.required?.map(escapeField) ?? [] };
}
