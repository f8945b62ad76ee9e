import { traceIndexOf } from '../../../agent/src';
import { type Message, textOf, type UserMessage } from '../../../core/src';
import type { NodeState, TraceNode, Turn } from '../reports';
import { treeOf } from './tree';

/** Each user message, with its trace as a tree and with its answer. */
export function turnsOf(messages: readonly Message[]): Turn[] {
  const pairs: { input: UserMessage; answer?: Message }[] = [];
  for (const message of messages) {
    const open = pairs.at(-1);
    if (message.role === 'user') pairs.push({ input: message });
    else if (open && message.role === 'assistant') open.answer = message;
  }
  return pairs.map(({ input, answer }) => turnOf(input, answer));
}

function turnOf(input: UserMessage, answer: Message | undefined): Turn {
  const { records, view } = input.intermediateTrace;
  const nodes = treeOf(records);
  const answeredAt = Math.max(input.createdAt, answer?.createdAt ?? 0);
  return {
    messageId: input.id,
    input: textOf(input.content),
    answer: answer && textOf(answer.content),
    state: answer ? 'succeeded' : stateWithoutAnswer(nodes),
    start: nodes.reduce((start, node) => Math.min(start, node.start), input.createdAt),
    end: nodes.reduce((end, node) => Math.max(end, node.end), answeredAt),
    records: records.length,
    chars: traceIndexOf(records).chars,
    view,
    nodes,
  };
}

function stateWithoutAnswer(nodes: TraceNode[]): NodeState {
  if (nodes.some((node) => node.kind === 'call' && node.state === 'pending')) return 'pending';
  const roots = nodes.flatMap((node) =>
    node.kind === 'span' && node.depth === 0 ? node.state : [],
  );
  return roots.findLast((state) => state !== 'succeeded') ?? 'unknown';
}
