import type { ObjectSchema } from '../schema/json-schema';
import { deepFreeze } from '../support/objects';
import { preview } from '../support/text';
import { flattenRoot } from './flatten-root';
import { wireName } from './names';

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

type Shown = Described & { parameters: WireSchema };

const LAYOUTS: { [Format in SchemaFormat]: (tools: Shown[]) => WireTools[Format] } = {
  'openai-chat': (tools) =>
    tools.map((tool) => ({ type: 'function', function: { ...tool, strict: false } })),
  'openai-responses': (tools) =>
    tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
  anthropic: (tools) =>
    tools.map(({ parameters, ...rest }) => ({ ...rest, input_schema: parameters })),
  gemini: (tools) => {
    const functionDeclarations = tools.map(({ parameters, ...rest }) => ({
      ...rest,
      parametersJsonSchema: parameters,
    }));
    return tools.length > 0 ? [{ functionDeclarations }] : [];
  },
  mcp: (tools) => tools.map(({ parameters, ...rest }) => ({ ...rest, inputSchema: parameters })),
};

export const SCHEMA_FORMATS = Object.keys(LAYOUTS) as SchemaFormat[];

export function toWireTools<Format extends SchemaFormat>(
  format: Format,
  tools: readonly ToolSchema[],
  _options: { strict: boolean },
): WireTools[Format] {
  if (!SCHEMA_FORMATS.includes(format)) {
    const known = SCHEMA_FORMATS.join(', ');
    throw new TypeError(`${preview(format)} is not a schema format. Use one of ${known}.`);
  }
  const shown = tools.map(({ name, description, parameters }) => ({
    name: wireName(name, format),
    description,
    parameters: (format === 'mcp' ? parameters : flattenRoot(parameters)) as WireSchema,
  }));
  return deepFreeze(LAYOUTS[format](shown));
}
