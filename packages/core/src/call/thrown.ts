import { ArgumentFault } from '../arguments/limits';
import { abandon } from '../support/maybe-async';
import { isRecord, toArray } from '../support/objects';
import { clip, messageOf, preview } from '../support/text';
import { isInterrupt, ToolExecutionError } from '../types/errors';
import type { ToolErrorCode, ToolFailure, ToolReturnMeta } from '../types/tool-return';
import { renderValue, UnrenderableValue } from './render-value';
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
  return failure(error, meta, formatted(shown, meta, settings) ?? `Error: ${describe(shown)}`);
}

/** The result for a value that has no text. What the value's own code threw may need hiding. */
export function unshowable(
  cause: unknown,
  meta: ToolReturnMeta,
  settings: CallSettings,
): ToolFailure {
  const explain = (why: string) => `${meta.toolName} ran, but its result cannot be shown: ${why}`;
  const error = { code: 'invalid_return', message: explain(`${describe(cause)}.`), cause };
  const hidden = codeOf(cause) === 'invalid_return' ? undefined : formatted(cause, meta, settings);
  return failure(error, meta, hidden === undefined ? undefined : `Error: ${explain(hidden)}`);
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
    const isData = typeof thrown === 'object' && typeof Object(thrown).message !== 'string';
    return responseOf(thrown) ?? (isData ? word(thrown) : messageOf(thrown));
  } catch {
    return 'an unreadable error';
  }
}

/** Thrown data is worded as a result is, so that what a class excludes stays out. */
const word = (data: unknown) => (typeof data === 'string' ? data : clip(renderValue(data), 1000));

/** Nest's `HttpException` keeps what a client is told in its response, and not in its message. */
function responseOf(thrown: unknown): string | undefined {
  const { getResponse, getStatus } = Object(thrown) as Record<string, unknown>;
  if (typeof getResponse !== 'function' || typeof getStatus !== 'function') return undefined;
  const response: unknown = getResponse.call(thrown);
  if (response === undefined) return undefined;
  if (!isRecord(response) || response.message === undefined) return word(response);
  // Rendered first, as taking an instance apart would lose its class's rules.
  const { message, statusCode, error, ...details } = JSON.parse(
    renderValue(response),
  ) as typeof response;
  const parts = [...toArray(message), ...(Object.keys(details).length > 0 ? [details] : [])];
  return parts.map(word).join('; ') || undefined;
}

/** The words of `formatError`, if there is one. */
export function formatted(
  cause: unknown,
  { toolName, callId }: Pick<ToolReturnMeta, 'toolName' | 'callId'>,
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
