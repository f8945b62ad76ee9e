import { withoutErrorLabel } from '../support/text';
import type { ToolErrorCode, ToolFailure, ToolIssue } from './tool-return';

/** The kinds of mistake that a `ToolDefinitionError` reports. */
export type ToolDefinitionErrorCode =
  | 'prompt_without_position'
  | 'position_without_prompt'
  | 'empty_position'
  | 'invalid_position'
  | 'missing_tool'
  | 'missing_run'
  | 'context_conflict'
  | 'reserved_param'
  | 'invalid_name'
  | 'duplicate_name'
  | 'invalid_schema'
  | 'invalid_option';

/** A mistake in how a tool is declared, found before any model is called. */
export class ToolDefinitionError extends Error {
  override readonly name = 'ToolDefinitionError';

  constructor(
    readonly code: ToolDefinitionErrorCode,
    message: string,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** A failed call, thrown by the doors that serve programs rather than models. */
export class ToolExecutionError extends Error {
  override readonly name = 'ToolExecutionError';
  readonly code: ToolErrorCode;
  readonly toolName: string;
  readonly callId: string | undefined;
  readonly issues: ToolIssue[] | undefined;

  readonly #failure: ToolFailure;

  constructor(failure: ToolFailure) {
    const { error, meta } = failure;
    super(error.message, { cause: error.cause });
    this.code = error.code;
    this.toolName = meta.toolName;
    this.callId = meta.callId;
    this.issues = error.issues;
    this.#failure = failure;
  }

  /** @internal One of these as the model would have read it. Anything else stays as it is. */
  static asWorded(thrown: unknown): unknown {
    if (typeof thrown !== 'object' || thrown === null || !(#failure in thrown)) return thrown;
    const failure = thrown.#failure;
    const text = failure.fullText ?? failure.resultForLlm;
    const message = text && withoutErrorLabel(text);
    if (message === undefined || message === failure.error.message) return thrown;
    return new ToolExecutionError({ ...failure, error: { ...failure.error, message } });
  }
}

/** The contracts whose breach is a `ProtocolError`. */
export type Protocol = 'tool_format_to_prompt' | 'tool_return_schema' | 'tool_call_sync';

/** A tool broke its side of a contract with the SDK. `protocol` says which. */
export class ProtocolError extends Error {
  override readonly name = 'ProtocolError';

  constructor(
    readonly protocol: Protocol,
    message: string,
  ) {
    super(message);
  }
}

/** Throw this from a tool to stop the chain on the user's behalf. */
export class UserInterruptError extends Error {
  override readonly name = 'UserInterruptError';

  constructor(message = 'The user interrupted this call.') {
    super(message);
  }
}

/** Matches by name, which also works for an error from a second copy of this package. */
export function isInterrupt(thrown: unknown): boolean {
  const { name, code } = Object(thrown) as { name?: unknown; code?: unknown };
  return name === 'UserInterruptError' || (name === 'ToolExecutionError' && code === 'interrupted');
}
