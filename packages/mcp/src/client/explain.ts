import { messageOf, OUTCOME_UNKNOWN, type ToolError } from '../../../core/src';

/** The client cannot answer the server's question; or the server saw so, and did not ask. */
const NEEDS_INPUT: unknown[] = [
  'CAPABILITY_NOT_SUPPORTED',
  'INPUT_REQUIRED_ROUNDS_EXCEEDED',
  'UNSUPPORTED_RESULT_TYPE',
  -32021,
];
/** The user must first open a page. */
const NEEDS_VISIT = -32042;

export const invalidReturn = (detail: string): ToolError => ({
  code: 'invalid_return',
  message: `The tool ran, but its result is invalid: ${detail}`,
});

/**
 * Only a refusal is `execution_failed`, as `@Retry` repeats that whatever the tool does.
 * `wasAsked` says that the server answered with a question, so a handler may be what threw.
 */
export function explain(error: unknown, timeoutMs: number, wasAsked: boolean): ToolError {
  const { name, code, status } = Object(error) as Record<string, unknown>;
  const detail = messageOf(error);
  if (code === 'REQUEST_TIMEOUT') {
    const message = `The MCP server was silent for ${timeoutMs} ms. ${OUTCOME_UNKNOWN}`;
    return { code: 'timeout', message };
  }
  // `fetch` fails with a TypeError, and the client's own errors have codes.
  const isHandlers = wasAsked && code === undefined && name === 'Error';
  if (isHandlers || NEEDS_INPUT.includes(code) || code === NEEDS_VISIT) {
    const message =
      'The tool has not finished: its MCP server asks for input (elicitation, sampling or ' +
      `roots), and this application gave none. ${detail}`;
    return { code: 'input_required', message };
  }
  const isAnswer = typeof code === 'number';
  if (code === 'INVALID_RESULT' || (isAnswer && /output schema/i.test(detail))) {
    return invalidReturn(detail);
  }
  if (isAnswer || name === 'UnauthorizedError' || Number(status) < 500) {
    return { code: 'execution_failed', message: detail };
  }
  const message = `The connection to the MCP server failed (${detail}). ${OUTCOME_UNKNOWN}`;
  return { code: 'connection_lost', message };
}
