import {
  canonicalJson,
  joinContent,
  mendedArguments,
  type MessageToolCall,
  REASON_FIELD,
  type ToolMessage,
} from '../../../core/src';
import type { Decision, PendingCall } from '../run/decisions';
import { KWARG, kwargOf } from '../trace/record';

/** What was decided on a call, for its stored result and its events. */
export interface Verdict {
  waitedFor: 'approval' | 'result';
  by: string | undefined;
  /** The JSON of the arguments that a reviewer put in place of the model's. */
  edited: string | undefined;
  /** The JSON of the arguments that were decided on, if defaults or hooks had changed the model's. */
  shown: string | undefined;
  isAnswered: boolean;
  /** Set if approval was refused: the reason given, or empty. */
  denial: string | undefined;
}

/** A call may wait twice, so an edit may also be on the placeholder of its latest wait. */
export function verdictOf(
  decision: Decision,
  { kind, arguments: args }: PendingCall,
  call: MessageToolCall,
  placeholder: ToolMessage | undefined,
): Verdict {
  const { approved, message, by, arguments: edit, result } = decision;
  const earlier = placeholder && kwargOf(placeholder, 'edited');
  const edited = edit === undefined ? earlier : JSON.stringify(edit);
  const denial = approved || kind ? undefined : `${message || ''}`;
  const { [REASON_FIELD]: _, ...written } = mendedArguments(call.arguments) ?? {};
  const isAsWritten = canonicalJson(args) === canonicalJson(written);
  const shown = edited || isAsWritten ? undefined : JSON.stringify(args);
  const isAnswered = result !== undefined;
  return { waitedFor: kind ?? 'approval', by, edited, shown, isAnswered, denial };
}

/** Notes a verdict on a result, and tells the model of an edit. */
export function withVerdict(message: ToolMessage, verdict: Verdict | undefined): ToolMessage {
  if (verdict === undefined) return message;
  const { by, edited, shown, isAnswered, denial } = verdict;
  const notes = {
    ...(by !== undefined && { [KWARG.decidedBy]: by }),
    ...(edited !== undefined && { [KWARG.edited]: edited }),
    ...(shown !== undefined && { [KWARG.shown]: shown }),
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
