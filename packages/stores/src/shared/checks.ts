import { type Checkpoint, checkMessage, withTrace } from '../../../agent/src';
import { type IntermediateTrace, type Message, preview, type UserMessage } from '../../../core/src';

// Both writing and reading use these, so a store never takes what it could not give back.

export function checkStoredMessage(message: Message, label: string): Message {
  const checked = checkMessage(message, label);
  if (checked.role === 'user') checkTrace(checked.intermediateTrace);
  const calls = (checked.role === 'assistant' && checked.toolCalls) || [];
  if (Array.isArray(calls) && calls.every((call) => typeof call?.name === 'string')) return checked;
  throw new TypeError(`toolCalls must be a list of calls with names, but is ${preview(calls)}.`);
}

export function checkTrace(trace: IntermediateTrace): IntermediateTrace {
  if (!Array.isArray(trace?.records)) {
    throw new TypeError(`A trace must be { records, view }, but is ${preview(trace)}.`);
  }
  for (const record of trace.records) checkStoredMessage(record, 'A trace record');
  const owner = withTrace({ role: 'user', intermediateTrace: trace } as UserMessage);
  const whole = (owner as UserMessage).intermediateTrace;
  const { mode, chars, spanIds } = whole.view;
  const hasSpanIds = Array.isArray(spanIds) && spanIds.every((id) => typeof id === 'string');
  if (typeof mode === 'string' && Number.isFinite(chars) && hasSpanIds) return whole;
  throw new TypeError(`A view must be { mode, chars, spanIds }, but is ${preview(whole.view)}.`);
}

export function checkPause(checkpoint: Checkpoint): Checkpoint {
  if (typeof checkpoint?.id === 'string') return checkpoint;
  throw new TypeError(`A pause must be a checkpoint with an id, but is ${preview(checkpoint)}.`);
}
