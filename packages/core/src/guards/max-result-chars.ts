import type { ToolInterceptor } from '../call/interceptor';
import { checkRange, type Guard, guard } from './guard';

const LIMIT = Symbol('limit');

type Limiter = ToolInterceptor & { [LIMIT]?: number };

/**
 * Keeps the head and the tail of a result longer than `limit`. The innermost setting wins.
 *
 * Every tool has a limit of 100,000 characters, and `Infinity` lifts it. The cut comes after all
 * interceptors, and `origin` and `fullText` stay whole. A note stands between the head and the
 * tail. It counts towards `limit`, unless fewer than 40 characters of text would be left.
 *
 * @example
 * ```ts
 * import { loadTool, MaxResultChars, Tool } from 'toolwright';
 *
 * @Tool({ description: 'Reads the log.' })
 * @MaxResultChars(500)
 * class ReadLog {
 *   run() {
 *     return 'line\n'.repeat(1000);
 *   }
 * }
 *
 * const { resultForLlm, fullText } = await loadTool(ReadLog).call();
 * console.log(resultForLlm.length <= 500, fullText?.length); // => true 5000
 * ```
 */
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
