import { messageOf, OUTCOME_UNKNOWN, type ToolContext, toolReturn } from '../../../core/src';
import type { Schemes } from '../document/security';
import type { Settings } from '../options';
import type { Plan } from '../plan';
import { type HttpRequest, RefusedArgument, RequestBuilder } from './build';
import { readFailure, readSuccess } from './response';
import { send } from './send';
import { redact, supply } from './supplied';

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
        ? readSuccess(response, settings.maxResponseBytes, supplied.secrets)
        : readFailure(response, request.url, supplied.secrets));
    } catch (cause) {
      throw new Error(redact(describeFailure(cause), supplied.secrets), { cause });
    }
  };
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
function describeFailure(thrown: unknown): string {
  const reason: unknown = Object(thrown).cause ?? thrown;
  const wasNotSent = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'].includes(Object(reason).code);
  return wasNotSent
    ? `The API could not be reached (${messageOf(reason)}).`
    : `The request failed (${messageOf(reason)}). ${OUTCOME_UNKNOWN}`;
}
