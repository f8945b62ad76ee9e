import type { ToolCall } from '../call/interceptor';
import { sleep } from '../support/abort';
import { MAX_TIMER_MS } from '../support/options';
import { ProtocolError, ToolExecutionError } from '../types/errors';
import type { ToolError, ToolFailure } from '../types/tool-return';
import { checkFunction, checkRange, type Guard, guard } from './guard';

/** How often, and after which errors, `Retry` runs a tool again. */
export interface RetryOptions {
  /** The most times that the tool runs, the first time included. */
  attempts: number;
  /** The wait before the second attempt. It doubles each time. None by default. */
  backoffMs?: number;
  /** Gets what was thrown, and says whether it is worth another attempt. */
  when?: (error: unknown) => boolean;
}

/**
 * Runs a tool again after it throws, or after it times out if it is `idempotent`.
 *
 * A denial, an abort, an interrupt and a generator that has yielded are never retried. A tool that
 * fails because a call of its own failed is judged by that call.
 *
 * @example
 * ```ts
 * import { loadTool, Retry, Tool } from 'toolwright';
 *
 * @Tool({ description: 'Reads the exchange rate.' })
 * @Retry({ attempts: 3, backoffMs: 1 })
 * class GetRate {
 *   #attempts = 0;
 *
 *   run() {
 *     if (++this.#attempts < 3) throw new Error('The bank is busy.');
 *     return 1.08;
 *   }
 * }
 *
 * console.log((await loadTool(GetRate).call()).origin); // => 1.08
 * ```
 */
export function Retry(options: RetryOptions): Guard {
  const { attempts, backoffMs = 0, when = () => true } = Object(options) as RetryOptions;
  checkRange('@Retry attempts', attempts, 1, Number.MAX_SAFE_INTEGER);
  checkRange('@Retry backoffMs', backoffMs, 0, MAX_TIMER_MS);
  checkFunction('@Retry when', when, 'the error, or nothing');
  return guard('Retry', {
    async intercept(call, next) {
      for (let attempt = 1; ; attempt++) {
        const result = await next();
        if (result.ok || attempt >= attempts || !isSafeToRepeat(call, result)) return result;
        if (!when(result.error.cause ?? result.error)) return result;
        const wait = Math.min(backoffMs * 2 ** (attempt - 1), MAX_TIMER_MS);
        if (wait > 0) await sleep(wait, call.context.signal);
        if (call.context.signal.aborted) return result;
      }
    },
  });
}

function isSafeToRepeat(call: ToolCall, { error }: ToolFailure): boolean {
  if (call.hasYielded) return false;
  // A tool that fails because a call of its own was denied or timed out is judged by that call.
  let root: ToolError = error;
  while (root.cause instanceof ToolExecutionError) root = root.cause;
  // So is one whose call ran and gave a result that cannot be used.
  if (root.cause instanceof ProtocolError && root.cause.protocol === 'tool_return_schema') {
    return false;
  }
  const { code } = root;
  return code === 'execution_failed' || (code === 'timeout' && call.tool.idempotent);
}
