import type { ToolCall } from '../call/interceptor';
import type { ToolError, ToolFailure } from '../call/tool-return';
import { invalidOption } from '../declare/options';
import { ToolExecutionError } from '../errors';
import { sleep } from '../support/abort';
import { checkRange, type Guard, guard, invocationOf, MAX_DELAY_MS } from './guard';

export interface RetryOptions {
  /** The most times that the tool runs, the first time included. */
  attempts: number;
  /** The wait before the second attempt. It doubles each time. None by default. */
  backoffMs?: number;
  /** Gets what was thrown, and says whether it is worth another attempt. */
  when?: (error: unknown) => boolean;
}

/** Runs a tool again after it throws, or after it times out if it is `idempotent`. */
export function Retry(options: RetryOptions): Guard {
  const { attempts, backoffMs = 0, when } = Object(options) as RetryOptions;
  checkRange('@Retry attempts', attempts, 1, Number.MAX_SAFE_INTEGER);
  checkRange('@Retry backoffMs', backoffMs, 0, MAX_DELAY_MS);
  if (when !== undefined && typeof when !== 'function') {
    throw invalidOption('@Retry when', 'pass a function of the error, or nothing');
  }
  return guard('Retry', {
    async intercept(call, next) {
      for (let attempt = 1; ; attempt++) {
        const result = await next();
        if (result.ok || attempt >= attempts || !isSafeToRepeat(call, result)) return result;
        if (when && !when(result.error.cause ?? result.error)) return result;
        const wait = Math.min(backoffMs * 2 ** (attempt - 1), MAX_DELAY_MS);
        if (wait > 0) await sleep(wait, call.context.signal);
        if (call.context.isAborted) return result;
      }
    },
  });
}

function isSafeToRepeat(call: ToolCall, { error }: ToolFailure): boolean {
  if (invocationOf(call).lastYield) return false;
  // A tool that fails because a call of its own was denied or timed out is judged by that call.
  let root: ToolError = error;
  while (root.cause instanceof ToolExecutionError) root = root.cause;
  const { code } = root;
  return code === 'execution_failed' || (code === 'timeout' && call.tool.idempotent);
}
