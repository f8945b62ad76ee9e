import { messageOf, OUTCOME_UNKNOWN, type ToolContext, toolReturn } from '../../../core/src';
import type { Schemes } from '../document/security';
import type { Settings } from '../options';
import type { Plan } from '../plan';
import { type HttpRequest, RefusedArgument, RequestBuilder } from './build';
import { redact } from './redact';
import { readFailure, readSuccess } from './response';
import { send } from './send';
import { supply } from './supplied';

/** Codes which show that nothing was sent. The last is Bun's. */
const NOT_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'UND_ERR_CONNECT_TIMEOUT',
  'ENOTSUP',
  'ConnectionRefused',
];

/** Makes the `run` of an operation's tool. */
export function runnerFor(plan: Plan, settings: Settings, schemes: Schemes) {
  return async (args: unknown, { deps, signal }: ToolContext): Promise<unknown> => {
    const supplied = await supply(plan, settings, schemes, deps);
    let request: HttpRequest;
    try {
      request = new RequestBuilder(plan, schemes, Object(args), supplied).build();
    } catch (error) {
      if (!(error instanceof RefusedArgument)) throw error;
      const { message, issue } = error;
      return toolReturn({ error: { code: 'invalid_arguments', message, issues: [issue] } });
    }

    try {
      const response = await send(request, settings.fetch, signal);
      return await (response.ok
        ? readSuccess(response, settings, supplied.secrets)
        : readFailure(response, request.url, supplied.secrets));
    } catch (cause) {
      // `fetch` says only "fetch failed", and keeps the reason in `cause`.
      const reason: unknown = Object(cause).cause ?? cause;
      const detail = redact(messageOf(reason), supplied.secrets);
      if (NOT_CONNECTED.includes(Object(reason).code)) {
        throw new Error(`The API could not be reached (${detail}).`, { cause });
      }
      const message = `The request failed (${detail}). ${OUTCOME_UNKNOWN}`;
      if (plan.idempotent) throw new Error(message, { cause });
      // `@Retry` repeats whatever is thrown, and this request may have taken effect.
      return toolReturn({ error: { code: 'connection_lost', message, cause } });
    }
  };
}
