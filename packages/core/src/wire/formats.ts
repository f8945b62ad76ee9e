import type { ObjectSchema } from '../schema/json-schema';
import { deepFreeze } from '../support/objects';
import { preview } from '../support/text';
import { type ShownTool, showTools } from './show';

/** A tool as a `Model` is given it, in no provider's format. */
export interface ToolSchema {
  readonly name: string;
  readonly description: string;
  readonly parameters: ObjectSchema;
}

type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** A schema typed as plain JSON, which is what the vendors' clients ask for. */
export type WireSchema = {
  type: 'object';
  properties: Record<string, { [keyword: string]: Json }>;
  required?: string[];
} & { [keyword: string]: Json };

interface Described {
  name: string;
  description: string;
}

/** The `tools` of a request in each format. They are frozen, but clients refuse `readonly`. */
export interface WireTools {
  'openai-chat': {
    type: 'function';
    function: Described & { parameters: WireSchema; strict: boolean };
  }[];
  'openai-responses': (Described & { type: 'function'; parameters: WireSchema; strict: boolean })[];
  anthropic: (Described & { input_schema: WireSchema; strict?: boolean })[];
  gemini: { functionDeclarations: (Described & { parametersJsonSchema: WireSchema })[] }[];
  mcp: (Described & { inputSchema: WireSchema })[];
}

export type SchemaFormat = keyof WireTools;

/** The formats in which a model is called. */
export type ModelFormat = Exclude<SchemaFormat, 'mcp'>;

const LAYOUTS: { [Format in SchemaFormat]: (tools: ShownTool[]) => WireTools[Format] } = {
  'openai-chat': (tools) => tools.map((tool) => ({ type: 'function', function: tool })),
  // Responses turns strict mode on unless the flag is sent.
  'openai-responses': (tools) => tools.map((tool) => ({ type: 'function', ...tool })),
  anthropic: (tools) =>
    tools.map(({ parameters, strict, ...rest }) => ({
      ...rest,
      input_schema: parameters,
      ...(strict && { strict }),
    })),
  gemini: (tools) => {
    const functionDeclarations = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      parametersJsonSchema: parameters,
    }));
    return tools.length > 0 ? [{ functionDeclarations }] : [];
  },
  mcp: (tools) =>
    tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
    })),
};

export const SCHEMA_FORMATS = Object.keys(LAYOUTS) as SchemaFormat[];

export function requireFormat(format: string, known: readonly string[] = SCHEMA_FORMATS): void {
  if (known.includes(format)) return;
  throw new TypeError(`${preview(format)} is not a schema format. Use one of ${known.join(', ')}.`);
}

export function toWireTools<Format extends SchemaFormat>(
  format: Format,
  tools: readonly ToolSchema[],
  { strict }: { strict: boolean },
): WireTools[Format] {
  requireFormat(format);
  return deepFreeze(LAYOUTS[format](showTools(format, tools, strict)));
}
