import type { IntermediateTrace, Message, ToolMessage } from '../../../core/src';
import { KWARG, kwargOf, metaOf, withState } from './record';

/** The code of a sub-chain's call that is paused, or that waits its turn behind one. */
export const HELD = 'paused';

export const UNDECIDED = 'The run ended before anyone decided.';

/**
 * Whether this stored result only keeps the place of a call that a paused run has yet to finish.
 * A tool may fail with the same codes: its result is marked, or else its chain went on to succeed.
 */
export function isPlaceholder(record: Message): record is ToolMessage {
  const code = record.role === 'tool' ? kwargOf(record, 'errorCode') : undefined;
  if (code !== 'approval_required' && code !== 'result_required' && code !== HELD) return false;
  return kwargOf(record, 'final') === undefined && metaOf(record).state !== 'succeeded';
}

/** `code` is that of the call's placeholder. */
export function denialText(code: string | undefined, why: string): string {
  const what =
    code === 'result_required'
      ? 'was declined, and has no answer'
      : `was denied, and did not ${code === HELD ? 'finish' : 'run'}`;
  return `Error: The call ${what}. ${why}`.trim();
}

export function denied(placeholder: ToolMessage, why: string): ToolMessage {
  const code = kwargOf(placeholder, 'errorCode');
  // A new message is a person's no. A run that merely ended is nobody's.
  const denial = code === 'approval_required' && why !== UNDECIDED && { [KWARG.denial]: '' };
  return {
    ...placeholder,
    content: denialText(code, why),
    additionalKwargs: { ...placeholder.additionalKwargs, [KWARG.errorCode]: 'denied', ...denial },
  };
}

/** Ends a pause that will not be resumed: its calls are denied, and its spans are aborted. */
export function denyPending(trace: IntermediateTrace, why: string): void {
  if (!trace.records.some(isPlaceholder)) return;
  trace.records = trace.records.map((record) => {
    const closed = isPlaceholder(record) ? denied(record, why) : record;
    return metaOf(closed).state === 'paused' ? withState(closed, 'aborted') : closed;
  });
}
