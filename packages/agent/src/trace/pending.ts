import type { IntermediateTrace, Message, ToolMessage } from '../../../core/src';
import { KWARG, kwargOf, metaOf, withState } from './record';

/** The code of a sub-chain's call that is paused, or that waits its turn behind one. */
export const HELD = 'paused';

export const UNDECIDED = 'The run ended before anyone decided.';

/** Whether this result only keeps the place of a call that a paused run has yet to finish. */
export function isPlaceholder(record: Message): record is ToolMessage {
  const code = record.role === 'tool' ? kwargOf(record, 'errorCode') : undefined;
  return code === 'approval_required' || code === HELD;
}

export function denied(placeholder: ToolMessage, why: string): ToolMessage {
  const what = kwargOf(placeholder, 'errorCode') === HELD ? 'did not finish' : 'did not run';
  return {
    ...placeholder,
    content: `Error: The call was denied, and ${what}. ${why}`.trim(),
    additionalKwargs: { ...placeholder.additionalKwargs, [KWARG.errorCode]: 'denied' },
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
