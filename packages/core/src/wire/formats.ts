import { deepFreeze } from '../support/objects';
import { preview } from '../support/text';
import type { ToolSchema } from '../types/model';
import type { SchemaFormat, WireTools } from './shapes';
import { type ShownTool, showTools } from './show';
import { DIALECTS } from './strict/dialects';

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

/** Whether the tool at this place is in a form where every field is sent, an absent one as null. */
export function sendsNullForAbsent(
  format: SchemaFormat,
  tools: WireTools[SchemaFormat],
  at: number,
): boolean {
  if (!DIALECTS[format]?.requiresEveryField) return false;
  const tool = tools[at] as { strict?: boolean; function?: { strict: boolean } };
  return (tool.function ?? tool).strict === true;
}
