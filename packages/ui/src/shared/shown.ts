import type { PendingCall } from '../../../agent/src';
import { isRecord, REASON_FIELD } from '../../../core/src';

/** A call as a page knows it. */
export interface Call {
  /** The id under which it was first shown. */
  id: string;
  name: string;
  input: unknown;
}

/** All that a page learns of a result. */
export interface Shown {
  text: string;
  /** The typed result, or else the text, parsed if it is a JSON object or list. */
  output: unknown;
  errorCode?: string | undefined;
}

export const UNFINISHED = showResult('The run ended before this call did.', 'aborted');

export function showResult(text: string, errorCode?: string, data?: unknown): Shown {
  // What was thrown is not written for users. A failed sub-chain's is its provider's own text.
  // The complaint about a result that breaks `returns` quotes that result.
  if (errorCode === 'execution_failed' || errorCode === 'invalid_return') text = 'The tool failed.';
  const output = data === undefined || errorCode ? structured(text) : data;
  return { text, output, errorCode };
}

/** A model's arguments may be JSON text, and may hold the call's reason. */
export function showArguments(written: unknown): unknown {
  const args = typeof written === 'string' ? structured(written) : written;
  if (!isRecord(args)) return args;
  const { [REASON_FIELD]: _, ...own } = args;
  return own;
}

/** The client sends this back with its answer, so that a late one fits no other call. */
export const answerMetadata = ({ callId }: PendingCall) => ({ toolwright: { pendingId: callId } });

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function structured(text: string): unknown {
  return /^\s*[[{]/.test(text) ? jsonOrText(text) : text;
}
