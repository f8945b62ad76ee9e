import type { CallToolResult, Progress } from '@modelcontextprotocol/server';
import { isRecord, type ToolReturn } from '../../../core/src';
import { ERROR_CODE_KEY, type McpContent, ownBlocksOf } from '../content';

export function toCallResult(result: ToolReturn): CallToolResult {
  const content = ownBlocksOf(result) ?? blocksOf(result);
  if (!result.ok) return { content, isError: true, _meta: { [ERROR_CODE_KEY]: result.error.code } };
  const structuredContent = shownObject(result);
  return structuredContent ? { content, structuredContent } : { content };
}

function blocksOf({ resultForLlm, images = [] }: ToolReturn): McpContent[] {
  return [
    { type: 'text', text: resultForLlm },
    ...images.map(({ data, mediaType }) => ({ type: 'image' as const, data, mimeType: mediaType })),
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
