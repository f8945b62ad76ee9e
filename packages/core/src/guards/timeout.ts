import type { LazySignal } from '../call/context';
import { OUTCOME_UNKNOWN, type ToolReturn } from '../call/tool-return';
import { type AbortScope, abortScope, onAbort } from '../support/abort';
import { isThenable } from '../support/maybe-async';
import { checkRange, type Guard, guard, invocationOf, MAX_DELAY_MS } from './guard';

/** Answers after `ms` even if the tool ignores its signal, and says that the outcome is unknown. */
export function Timeout(ms: number): Guard {
  checkRange('@Timeout', ms, 1, MAX_DELAY_MS);
  return guard('Timeout', {
    intercept(call, next) {
      const invocation = invocationOf(call);
      let scope: AbortScope | undefined;
      let expiry: Error | undefined;
      let hasEnded = false;
      const signal: LazySignal = {
        get aborted() {
          return expiry !== undefined || call.context.isAborted;
        },
        create() {
          scope ??= abortScope(call.context.signal);
          if (expiry) scope.abort(expiry);
          if (hasEnded) scope.release();
          return scope.signal;
        },
      };
      const end = () => {
        hasEnded = true;
        scope?.release();
      };

      const startedAt = performance.now();
      const outcome = next({ ...call, context: call.context.derive(signal) });
      if (!isThenable(outcome)) {
        end();
        return outcome;
      }
      return new Promise<ToolReturn>((resolve) => {
        const answer = (result: ToolReturn) => {
          clearTimeout(timer);
          stopWatching();
          end();
          resolve(result);
        };
        // What the tool did before its first wait has used up time too.
        const msLeft = Math.max(0, ms - Math.floor(performance.now() - startedAt));
        const timer = setTimeout(() => {
          const message = `${call.tool.name} did not answer within ${ms} ms. ${OUTCOME_UNKNOWN}`;
          expiry = new DOMException(message, 'TimeoutError');
          scope?.abort(expiry);
          answer(invocation.failed({ code: 'timeout', message, cause: expiry }));
        }, msLeft);
        // An aborted call has been answered, so its timer must not keep the process alive.
        const stopWatching = onAbort(invocation.options.signal, () => timer.unref());
        void outcome.then(answer);
      });
    },
  });
}
