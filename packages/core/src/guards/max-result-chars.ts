import type { ToolInterceptor } from '../call/interceptor';
import { checkRange, type Guard, guard } from './guard';

const LIMIT = Symbol('limit');

type Limiter = ToolInterceptor & { [LIMIT]?: number };

/** Keeps the head and the tail of a result longer than `limit`. The innermost setting wins. */
export function MaxResultChars(limit: number): Guard {
  checkRange('@MaxResultChars', limit, 1);
  const limiter: Limiter = {
    [LIMIT]: limit,
    // The cut itself comes last, so that other interceptors see, and can redact, the whole text.
    prepare: (call) => ({ ...call, maxResultChars: limit }),
  };
  return guard('MaxResultChars', limiter);
}

/** The limit that guards among these interceptors set, if any does. */
export function resultLimitOf(interceptors: readonly Limiter[]): number | undefined {
  return interceptors.findLast((one) => LIMIT in one)?.[LIMIT];
}
