import { joinContent, type ToolMessage } from '../../../core/src';
import type { Decision, PendingCall } from '../run/decisions';
import { KWARG, kwargOf } from '../trace/record';

/** What was decided on a call, for its stored result and its events. */
export interface Verdict {
  waitedFor: 'approval' | 'result';
  by: string | undefined;
  /** The JSON of the arguments that a reviewer put in place of the model's. */
  edited: string | undefined;
  isAnswered: boolean;
  /** Set if approval was refused: the reason given, or empty. */
  denial: string | undefined;
}

/** A call may wait twice, so an edit may also be on the placeholder of its latest wait. */
export function verdictOf(
  decision: Decision,
  { kind }: PendingCall,
  placeholder: ToolMessage | undefined,
): Verdict {
  const { approved, message, by, arguments: edit, result } = decision;
  const earlier = placeholder && kwargOf(placeholder, 'edited');
  const edited = edit === undefined ? earlier : JSON.stringify(edit);
  const denial = approved || kind ? undefined : `${message || ''}`;
  return { waitedFor: kind ?? 'approval', by, edited, isAnswered: result !== undefined, denial };
}

/** Notes a verdict on a result, and tells the model of an edit. */
export function withVerdict(message: ToolMessage, verdict: Verdict | undefined): ToolMessage {
  if (verdict === undefined) return message;
  const { by, edited, isAnswered, denial } = verdict;
  const notes = {
    ...(by !== undefined && { [KWARG.decidedBy]: by }),
    ...(edited !== undefined && { [KWARG.edited]: edited }),
    ...(isAnswered && { [KWARG.answered]: 'true' }),
    ...(denial !== undefined && { [KWARG.denial]: denial }),
  };
  if (Object.keys(notes).length === 0) return message;
  const notice = edited && `A reviewer changed the arguments of this call to ${edited}.`;
  return {
    ...message,
    content: joinContent(notice, message.content) ?? message.content,
    additionalKwargs: { ...message.additionalKwargs, ...notes },
  };
}
