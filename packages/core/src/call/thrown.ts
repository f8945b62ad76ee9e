import { ArgumentFault } from '../arguments/limits';
import { abandon } from '../support/maybe-async';
import { isRecord, toArray } from '../support/objects';
import { messageOf, preview } from '../support/text';
import { isInterrupt, ToolExecutionError } from '../types/errors';
import type { ToolErrorCode, ToolFailure, ToolReturnMeta } from '../types/tool-return';
import { UnrenderableValue } from './render-value';
import type { CallSettings } from './target';
import { failure } from './tool-return';

/** The result for whatever a tool or a hook threw. */
export function failureOf(
  cause: unknown,
  meta: ToolReturnMeta,
  settings: CallSettings,
): ToolFailure {
  const code = codeOf(cause);
  const error = { code, message: describe(cause), cause };
  if (code !== 'execution_failed') return failure(error, meta);
  // What was hidden of a failed inner call stays hidden when it fails this one.
  const shown = ToolExecutionError.asWorded(cause);
  return failure(error, meta, format(shown, meta, settings) ?? `Error: ${describe(shown)}`);
}

function codeOf(thrown: unknown): ToolErrorCode {
  try {
    if (thrown instanceof ArgumentFault) return thrown.code;
    if (thrown instanceof UnrenderableValue) return 'invalid_return';
    return isInterrupt(thrown) ? 'interrupted' : 'execution_failed';
  } catch {
    // Anything can be thrown, even a value that throws when it is looked at.
    return 'execution_failed';
  }
}

function describe(thrown: unknown): string {
  try {
    return responseOf(thrown) ?? messageOf(thrown);
  } catch {
    return messageOf(thrown);
  }
}

/** Nest's `HttpException` keeps what a client is told in its response, and not in its message. */
function responseOf(thrown: unknown): string | undefined {
  const { getResponse, getStatus } = Object(thrown) as Record<string, unknown>;
  if (typeof getResponse !== 'function' || typeof getStatus !== 'function') return undefined;
  const response: unknown = getResponse.call(thrown);
  const told = isRecord(response) ? (response.message ?? response) : response;
  const word = (part: unknown) => (typeof part === 'string' ? part : preview(part, 1000));
  return (told !== undefined && toArray(told).map(word).join('; ')) || undefined;
}

function format(
  cause: unknown,
  { toolName, callId }: ToolReturnMeta,
  { formatError, logger }: CallSettings,
): string | undefined {
  if (formatError === undefined) return undefined;
  try {
    const text = formatError(cause, { toolName, callId });
    if (typeof text === 'string') return text;
    abandon(text);
    throw new TypeError(`It must return a string, but gave ${preview(text)}.`);
  } catch (error) {
    logger.error('formatError failed.', error);
    // formatError may be there to hide the message, so that is no fallback.
    return `Error: ${toolName} failed.`;
  }
}
