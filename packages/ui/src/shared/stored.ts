import {
  type Brain,
  callsOf,
  FINAL_ANSWER,
  isPlaceholder,
  kwargOf,
  outcomeOf,
  type PendingCall,
  traceOf,
} from '../../../agent/src';
import { type Message, type MessageToolCall, textOf, type ToolMessage } from '../../../core/src';
import { type Call, jsonOrText, showArguments, type Shown, showResult, UNFINISHED } from './shown';

/** With neither `shown` nor `pending`, it is under way, or is a sub-chain's and waits for others. */
export interface StoredCall extends Call {
  shown?: Shown;
  pending?: PendingCall;
  /** Set if a person refused to approve it: the reason that they gave, or empty. */
  denial?: string | undefined;
}

/** What the model said and called in one think. */
export interface StoredStep {
  id: string;
  text: string;
  calls: StoredCall[];
}

export interface StoredTurn {
  input?: Message;
  steps: StoredStep[];
  /** The typed answer, if the run gave one. */
  value?: unknown;
}

type Conversations = Pick<Brain<never>, 'memory' | 'pending'>;

/** A conversation with only what its streams showed: no prompt, and no message that a tool added. */
export async function storedTurns(brain: Conversations, conversationId: string) {
  const pending = await brain.pending(conversationId);
  const messages = await brain.memory.recall(conversationId);
  const paused = messages.findLast((message) => traceOf(message)?.records.some(isPlaceholder));
  // A resumed run has claimed its pause, and stores its results only when it ends.
  const isOpen = pending.length > 0 || paused === messages.findLast(({ role }) => role === 'user');
  const turns: StoredTurn[] = [];
  for (const message of messages) {
    if (message.role === 'user') {
      const trace = traceOf(message);
      const steps = stepsOf(
        trace?.records ?? [],
        message === paused && isOpen ? pending : undefined,
      );
      turns.push({ input: message, steps, value: outcomeOf(trace)?.value });
    } else if (message.role === 'assistant') {
      if (turns.length === 0) turns.push({ steps: [] });
      turns.at(-1)?.steps.push({ id: message.id, text: textOf(message.content), calls: [] });
    }
  }
  return turns;
}

export const isWaiting = ({ calls }: StoredStep) => calls.some((call) => call.pending);

function stepsOf(records: readonly Message[], pending: PendingCall[] | undefined): StoredStep[] {
  const results = new Map(
    records.flatMap((record) => (record.role === 'tool' ? [[record.toolCallId, record]] : [])),
  );
  const toCall = ({ id, name, arguments: written }: MessageToolCall): StoredCall => {
    const result = results.get(id);
    const decidedOn = result && (kwargOf(result, 'edited') ?? kwargOf(result, 'shown'));
    const call = { id, name, input: showArguments(decidedOn ?? written) };
    if (!result) return { ...call, shown: UNFINISHED };
    if (!isPlaceholder(result)) {
      return { ...call, shown: shownOf(result), denial: kwargOf(result, 'denial') };
    }
    if (!pending) return { ...call, shown: UNFINISHED };
    const held = pendingOf(id, pending, results);
    if (held) return { ...call, input: held.arguments, pending: held };
    return { ...call, input: showArguments(kwargOf(result, 'proposed')) ?? call.input };
  };
  const steps = records
    .filter((record) => callsOf(record).length > 0)
    // A sub-chain's records join the trace before those of the chain that called it.
    .sort((one, other) => one.createdAt - other.createdAt)
    .map((one) => ({
      id: one.id,
      text: textOf(one.content),
      calls: callsOf(one).map(toCall).filter(isStreamed),
    }))
    .filter(({ text, calls }) => text !== '' || calls.length > 0);
  return [...steps.filter((step) => !isWaiting(step)), ...steps.filter(isWaiting)];
}

/** To a page, `final_answer` is the run's answer and not a call. */
const isStreamed = ({ name, pending }: StoredCall) =>
  name !== FINAL_ANSWER || pending !== undefined;

function shownOf(result: ToolMessage): Shown {
  const stored = textOf(result.content);
  // The first line tells the model of the edit, which a page sees in the call's input.
  const text = kwargOf(result, 'edited') ? stored.replace(/^[^\n]*\n{0,2}/, '') : stored;
  if (result.isError) return showResult(text, kwargOf(result, 'errorCode') ?? 'execution_failed');
  // Data keeps its shape, even if the model was shown only a part of it.
  const whole = jsonOrText(kwargOf(result, 'fullText') ?? '');
  return showResult(text, undefined, typeof whole === 'object' ? whole : undefined);
}

/** A brain adds a suffix to an id that it may have shown before. */
function pendingOf(id: string, pending: PendingCall[], own: Map<string, unknown>) {
  return pending.find(
    ({ callId }) => (own.has(callId) ? callId : callId.replace(/_\w{12}$/, '')) === id,
  );
}
