import { clip } from '../../../core/src';
import { type Color, paint, print, printJson, say } from '../process/output';
import type { ConversationRow, NodeState, TraceNode, Turn } from '../reports';
import { safeLine } from '../safe-text';
import { table } from '../table';
import { causeOf, whyItWaits } from '../trace/reasons';
import { holdsNothing, openStore, type StoreOptions } from '../trace/store';
import { turnsOf } from '../trace/turns';
import { count, duration, roomMade, STATE_LABELS, tokens } from '../wording';

interface Options extends StoreOptions {
  json?: boolean;
  full?: boolean;
}

type Excerpt = (text: string) => string;

const STATE_COLORS: Record<NodeState, Color> = {
  succeeded: 'green',
  failed: 'red',
  denied: 'red',
  interrupted: 'magenta',
  pending: 'yellow',
  awaited: 'yellow',
  paused: 'yellow',
  running: 'yellow',
  unknown: 'dim',
};

const MAX_INDENT = 32;

export async function trace(location: string, id: string | undefined, options: Options) {
  const store = openStore(location, options);
  try {
    if (id === undefined) {
      const rows = await store.list();
      if (options.json) return printJson(rows);
      if (rows.length === 0) say(safeLine(holdsNothing(store, options)));
      return print(table(rows.map(cellsOf)));
    }
    const turns = turnsOf(await store.read(id));
    if (options.json) return printJson({ id, turns });
    const excerpt: Excerpt = (text) => safeLine(options.full ? text : clip(text, 100));
    print(turns.map((turn, at) => turnLines(turn, at + 1, excerpt).join('\n')).join('\n\n'));
  } finally {
    await store.close();
  }
}

function cellsOf({ id, updatedAt, pending, state }: ConversationRow): string[] {
  const cells = [safeLine(id), new Date(updatedAt).toISOString()];
  const verb = state === 'awaited' ? 'answer' : 'approve';
  if (pending > 0) return [...cells, paint('yellow', `${count(pending, 'call')} to ${verb}`)];
  const isNotable = state !== undefined && state !== 'succeeded';
  return [...cells, isNotable ? paint(STATE_COLORS[state], STATE_LABELS[state]) : ''];
}

function turnLines(turn: Turn, number: number, excerpt: Excerpt): string[] {
  return [
    `${paint('bold', `Turn ${number}`)} ${stateOf(turn.state)} ${excerpt(turn.input)}`,
    ...turn.nodes.flatMap((node) => {
      const indent = '  '.repeat(Math.min(node.depth, MAX_INDENT) + 1);
      return nodeLines(node, turn, excerpt).map((line) => indent + line);
    }),
    ...outcomeLines(turn, excerpt).map((line) => `  ${line}`),
  ];
}

function outcomeLines(turn: Turn, excerpt: Excerpt): string[] {
  const { answer, value, chain, usage, requests } = turn;
  const cause = causeOf(turn);
  const lines: string[] = [];
  const json = JSON.stringify(value) as string | undefined;
  if (answer !== undefined && answer !== json) lines.push(`answer: ${excerpt(answer)}`);
  if (json !== undefined) lines.push(`value: ${excerpt(json)}`);
  // It is what the reader came for, so it is never cut.
  if (cause !== undefined) lines.push(`cause: ${safeLine(cause)}`);
  const room = roomMade(requests);
  if (room) lines.push(paint('dim', `context: ${room}`));
  if (usage) {
    const facts = [count(requests.length, 'model call'), tokens(usage)];
    if (chain) facts.unshift(`chain ${excerpt(chain)}`);
    lines.push(paint('dim', `outcome: ${facts.join(', ')}`));
  }
  return lines;
}

function nodeLines(node: TraceNode, turn: Turn, excerpt: Excerpt): string[] {
  if ('text' in node)
    return [`${node.kind === 'text' ? 'said' : node.kind}: ${excerpt(node.text)}`];
  const name = excerpt(node.name);
  const took = duration(node.end - node.start);
  if (node.kind === 'span') {
    const facts = `span ${safeLine(node.spanId)}, ${count(node.chars, 'character')}, ${took}`;
    const line = `${paint('bold', name)} ${stateOf(node.state)} ${paint('dim', facts)}`;
    const isTurnsOwn = node.name === turn.chain && node.cause === causeOf(turn);
    return node.cause === undefined || isTurnsOwn
      ? [line]
      : [line, `  cause: ${safeLine(node.cause)}`];
  }
  const lines = [
    `${name}(${excerpt(node.arguments)}) ${stateOf(node.state)} ${paint('dim', took)}`,
  ];
  const waiting = whyItWaits(node);
  const result = waiting === undefined ? (node.fullText ?? node.result) : undefined;
  const details = {
    reason: node.reason,
    'shown as': node.shownArguments,
    'edited to': node.editedArguments,
    [node.isExternal ? 'answered by' : 'decided by']: node.decidedBy,
    [node.isExternal ? 'external result' : 'result']: result,
    waiting,
    attached: node.attachments?.map(({ name, mediaType }) => name ?? mediaType).join(', '),
  };
  for (const [label, text] of Object.entries(details)) {
    if (text !== undefined) lines.push(paint('dim', `  ${label}: ${excerpt(text)}`));
  }
  return lines;
}

function stateOf(state: NodeState): string {
  return paint(STATE_COLORS[state], `[${STATE_LABELS[state]}]`);
}
