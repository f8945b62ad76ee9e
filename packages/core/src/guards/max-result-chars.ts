import type { ToolInterceptor } from '../call/interceptor';
import type { LoadedTool } from '../registry/loaded-tool';
import { checkRange, type Guard, guard, invocationOf } from './guard';

const LIMIT = Symbol('limit');

type Limiter = ToolInterceptor & { [LIMIT]?: number };

/** Keeps the head and the tail of a result longer than `limit`. The innermost setting wins. */
export function MaxResultChars(limit: number): Guard {
  checkRange('@MaxResultChars', limit, 1);
  const limiter: Limiter = {
    [LIMIT]: limit,
    // The cut itself comes last, so that other interceptors see, and can redact, the whole text.
    prepare(call) {
      invocationOf(call).maxResultChars = limit;
    },
  };
  return guard('MaxResultChars', limiter);
}

/** The limit that guards set for a tool, if any does. */
export function resultLimitOf(tool: LoadedTool): number | undefined {
  const limiters: readonly Limiter[] = tool.preparers;
  return limiters.findLast((one) => LIMIT in one)?.[LIMIT];
}
