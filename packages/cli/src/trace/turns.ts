import { outcomeOf, traceIndexOf, type TurnOutcome } from '../../../agent/src';
import { attachmentsOf, type Message, textOf, type UserMessage } from '../../../core/src';
import type { NodeState, TraceNode, Turn } from '../reports';
import { requestRows } from './outline';
import type { Reading } from './reading';
import { treeOf } from './tree';

type Ending = Pick<Turn, 'state' | 'cause' | 'code' | 'chain'>;

const CRASHED = 'The run never stored its end. Its process died, or it lost the store.';
const NOT_ANSWERED = 'The chain answered, but its answer could not be stored.';
const STOPPED = 'stopWhen ended the run.';
const CUT_OFF = "The answer was cut off at the model's output limit.";
const OVERTAKEN = 'Its pause ended before anyone decided, as it does when a new message comes.';
const OLD_TURN = 'An earlier release ran it, and stored no cause.';
const NO_OUTCOME =
  'No outcome is stored. The process died before its first call, or an earlier release ran it.';

/** Each user message, with its trace as a tree and with its answer. */
export function turnsOf({ messages, runningId }: Reading): Turn[] {
  const pairs: { input: UserMessage; answer?: Message }[] = [];
  for (const message of messages) {
    const open = pairs.at(-1);
    if (message.role === 'user') pairs.push({ input: message });
    else if (open && message.role === 'assistant') open.answer = message;
  }
  const byId = new Map(messages.map((message) => [message.id, message]));
  return pairs.map(({ input, answer }) => {
    // The answer to a message that was sent again may stand after later turns.
    const own = byId.get(outcomeOf(input.intermediateTrace)?.answerId ?? '');
    return turnOf(input, own ?? answer, input.id === runningId);
  });
}

function turnOf(input: UserMessage, answer: Message | undefined, isRunning: boolean): Turn {
  const { records, view } = input.intermediateTrace;
  const outcome = outcomeOf(input.intermediateTrace);
  const thinks = outcome?.thinks ?? [];
  const nodes = treeOf(records, thinks, outcome?.failures ?? [], isRunning);
  const text = answer && textOf(answer.content);
  const attachments = attachmentsOf(input.content);
  const endedAt = Math.max(input.createdAt, answer?.createdAt ?? 0, thinks.at(-1)?.end ?? 0);
  return {
    messageId: input.id,
    input: textOf(input.content),
    attachments: attachments.length > 0 ? attachments : undefined,
    answer: text,
    value: outcome?.value,
    ...(isRunning ? { state: 'running' } : endingOf(outcome, nodes, answer)),
    usage: outcome?.usage,
    requests: requestRows(thinks),
    start: nodes.reduce((start, node) => Math.min(start, node.start), input.createdAt),
    end: nodes.reduce((end, node) => Math.max(end, node.end), endedAt),
    records: records.length,
    chars: traceIndexOf(records).chars,
    view,
    nodes,
  };
}

function endingOf(
  outcome: TurnOutcome | undefined,
  nodes: TraceNode[],
  answer: Message | undefined,
): Ending {
  const has = (state: NodeState) => nodes.some((one) => one.kind === 'call' && one.state === state);
  const waiting = (['pending', 'awaited'] as const).find(has);
  if (!outcome) {
    const state = answer ? 'succeeded' : (waiting ?? stateOfRoots(nodes));
    if (answer || waiting) return { state };
    return { state, cause: nodes.length > 0 ? OLD_TURN : NO_OUTCOME };
  }
  const { state, cause, code, chain, answerId, stoppedBy, isTruncated } = outcome;
  switch (state) {
    case 'succeeded':
      if (answerId && !answer) return { state: 'failed', chain, cause: NOT_ANSWERED };
      return { state, chain, cause: (stoppedBy && STOPPED) ?? (isTruncated && CUT_OFF) };
    case 'paused':
      return waiting ? { state: waiting, chain } : { state: 'denied', chain, cause: OVERTAKEN };
    case 'crashed':
      return { state: 'interrupted', chain, cause: CRASHED };
    default:
      return { state: state === 'aborted' ? 'interrupted' : 'failed', chain, cause, code };
  }
}

function stateOfRoots(nodes: TraceNode[]): NodeState {
  const roots = nodes.flatMap((node) =>
    node.kind === 'span' && node.depth === 0 ? node.state : [],
  );
  return roots.findLast((state) => state !== 'succeeded') ?? 'unknown';
}
