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

/** The formats in which `getSchemas` writes tools. */
export type SchemaFormat = keyof WireTools;

/** The formats in which a model is called. */
export type ModelFormat = Exclude<SchemaFormat, 'mcp'>;
