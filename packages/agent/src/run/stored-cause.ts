import { clip, messageOf, ToolExecutionError } from '../../../core/src';

const MAX_CAUSE_CHARS = 2000;
const MAX_ERRORS = 8;
/** A constant such as `ECONNREFUSED`, or a database's state such as `28P01`. */
const CODE = /^([A-Z][A-Z_]{2,49}|[\dA-Z]{5})$/;
const KIND = /^[A-Z][A-Za-z]{1,40}Error$/;

// The call's own result has the words, as its interceptors left them.
const INTERRUPTED = "The run was interrupted on the user's behalf.";
const BAD_RESULT = 'A tool that the application called failed with invalid_return.';

type Fields = Record<string, unknown>;

/** Failures from before a pause, whose message is what the planner's `formatError` made of them. */
export const wordedFailures = new WeakSet<Error>();

/** Why a turn or a chain failed, with nothing that `formatError` or an interceptor hid. */
export function storedCause(error: unknown): string {
  const message = clip(storedMessage(error), MAX_CAUSE_CHARS);
  const kinds = kindsIn(error).filter((kind) => !message.includes(kind.replace('status ', '')));
  return kinds.length === 0 ? message : `${message} (${kinds.join(', ')})`;
}

/** The error of a tool call still has the words that were kept from the model, so it is reworded. */
export function storedMessage(error: unknown): string {
  const { name, protocol } = Object(error) as Fields;
  if (name === 'UserInterruptError') return INTERRUPTED;
  if (protocol === 'tool_return_schema') return BAD_RESULT;
  if (!(error instanceof ToolExecutionError)) return messageOf(error);
  return `The tool ${error.toolName} failed: ${messageOf(ToolExecutionError.asWorded(error))}`;
}

/**
 * Statuses, and the classes and codes of inner errors. Their messages are left out, since the
 * outer one may be there to hide them, and `fetch` quotes a bad header with its key.
 */
function kindsIn(outer: unknown): string[] {
  const kinds = new Set<string>();
  const errors = new Set([outer]);
  for (const error of errors) {
    if (error instanceof ToolExecutionError) continue;
    const { name, code, status, cause, errors: several, constructor } = Object(error) as Fields;
    // The `TypeError` in which `fetch` wraps a network fault would suggest a bug.
    if (error !== outer && !(name === 'TypeError' && cause)) {
      const kind = [name, (Object(constructor) as Fields).name].find(fits(KIND));
      const words = [kind, [code].find(fits(CODE))].filter(Boolean);
      if (words.length > 0) kinds.add(words.join(' '));
    }
    if (Number.isInteger(status)) kinds.add(`status ${String(status)}`);
    for (const inner of [cause, several].flat()) {
      if (inner !== undefined && errors.size < MAX_ERRORS) errors.add(inner);
    }
  }
  return [...kinds];
}

const fits = (shape: RegExp) => (value: unknown) => typeof value === 'string' && shape.test(value);
