import type { CallToolResult, Progress } from '@modelcontextprotocol/server';
import {
  type BoundTool,
  isRecord,
  type JsonSchema,
  type LoadedTool,
  type ToolReturn,
} from '../../../core/src';
import {
  ERROR_CODE_KEY,
  fileBlock,
  type McpContent,
  ownBlocksOf,
  UNSTRUCTURED_KEY,
} from '../content';

const UNSTRUCTURED_NOTE =
  'The tool ran and succeeded, so do not repeat it. Its result was changed on the ' +
  'server, and no longer fits its output schema.';

/** A client holds each success to this, so a tool that may give no `data` promises nothing. */
export function outputSchemaOf(tool: LoadedTool | undefined): JsonSchema | undefined {
  return (tool as BoundTool | undefined)?.definition.dataSchema;
}

export function toCallResult(result: ToolReturn, tool: LoadedTool | undefined): CallToolResult {
  const content = ownBlocksOf(result) ?? blocksOf(result);
  if (!result.ok) return { content, isError: true, _meta: { [ERROR_CODE_KEY]: result.error.code } };
  if (outputSchemaOf(tool)) {
    if (result.data !== undefined) return { content, structuredContent: result.data };
    // Clients throw away a success that lacks the structure, and show the text only of an error.
    const note = { type: 'text', text: UNSTRUCTURED_NOTE } as const;
    return { content: [...content, note], isError: true, _meta: { [UNSTRUCTURED_KEY]: true } };
  }
  const structuredContent = shownObject(result);
  return structuredContent ? { content, structuredContent } : { content };
}

function blocksOf({ resultForLlm, images = [], files = [] }: ToolReturn): McpContent[] {
  return [
    { type: 'text', text: resultForLlm },
    ...images.map(({ data, mediaType }) => ({ type: 'image' as const, data, mimeType: mediaType })),
    ...files.map(fileBlock),
  ];
}

/** Read from the text and not from `origin`, which may hold what the tool chose not to show. */
function shownObject({ origin, resultForLlm }: ToolReturn): Record<string, unknown> | undefined {
  if (!isRecord(origin) || !resultForLlm.startsWith('{')) return undefined;
  try {
    return JSON.parse(resultForLlm) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** Words one call's yields as progress, which the protocol requires to rise each time. */
export function progressCounter(): (result: ToolReturn) => Progress {
  let last: number | undefined;
  return (result) => {
    const { progress, total, message } = Object(result.origin) as Record<string, unknown>;
    if (!isNumber(progress) || progress <= (last ?? -Infinity)) {
      last = (last ?? 0) + 1;
      return { progress: last, message: result.resultForLlm };
    }
    last = progress;
    const shown = shownObject(result);
    const text = shown ? shown.message : message && result.resultForLlm;
    return {
      progress,
      ...(isNumber(total) && { total }),
      ...(typeof text === 'string' && { message: text }),
    };
  };
}

const isNumber = (value: unknown): value is number => Number.isFinite(value);
