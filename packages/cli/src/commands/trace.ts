import { clip } from '../../../core/src';
import { type Color, paint, print, printJson, say } from '../process/output';
import type { ConversationRow, NodeState, TraceNode, Turn } from '../reports';
import { safeLine } from '../safe-text';
import { table } from '../table';
import { openStore, type StoreOptions } from '../trace/store';
import { turnsOf } from '../trace/turns';
import { count, duration, STATE_LABELS } from '../wording';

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
  paused: 'yellow',
  unknown: 'dim',
};

const MAX_INDENT = 32;

export async function trace(location: string, id: string | undefined, options: Options) {
  const store = openStore(location, options);
  try {
    if (id === undefined) {
      const rows = await store.list();
      if (options.json) return printJson(rows);
      if (rows.length === 0) say(`${safeLine(store.label)} holds no conversations.`);
      return print(table(rows.map(cellsOf)));
    }
    const turns = turnsOf(await store.recall(id));
    if (options.json) return printJson({ id, turns });
    const excerpt: Excerpt = (text) => safeLine(options.full ? text : clip(text, 100));
    print(turns.map((turn, at) => turnLines(turn, at + 1, excerpt).join('\n')).join('\n\n'));
  } finally {
    await store.close();
  }
}

function cellsOf({ id, updatedAt, pending }: ConversationRow): string[] {
  const waiting = pending > 0 ? paint('yellow', `${count(pending, 'call')} to approve`) : '';
  return [safeLine(id), new Date(updatedAt).toISOString(), waiting];
}

function turnLines(turn: Turn, number: number, excerpt: Excerpt): string[] {
  return [
    `${paint('bold', `Turn ${number}`)} ${stateOf(turn.state)} ${excerpt(turn.input)}`,
    ...turn.nodes.flatMap((node) => {
      const indent = '  '.repeat(Math.min(node.depth, MAX_INDENT) + 1);
      return nodeLines(node, excerpt).map((line) => indent + line);
    }),
    ...(turn.answer === undefined ? [] : [`  answer: ${excerpt(turn.answer)}`]),
  ];
}

function nodeLines(node: TraceNode, excerpt: Excerpt): string[] {
  if (node.kind === 'text') return [`said: ${excerpt(node.text)}`];
  const name = excerpt(node.name);
  const took = duration(node.end - node.start);
  if (node.kind === 'span') {
    const facts = `span ${safeLine(node.spanId)}, ${count(node.chars, 'character')}, ${took}`;
    return [`${paint('bold', name)} ${stateOf(node.state)} ${paint('dim', facts)}`];
  }
  const lines = [
    `${name}(${excerpt(node.arguments)}) ${stateOf(node.state)} ${paint('dim', took)}`,
  ];
  if (node.reason) lines.push(paint('dim', `  reason: ${excerpt(node.reason)}`));
  const result = node.fullText ?? node.result;
  if (result !== undefined) lines.push(paint('dim', `  result: ${excerpt(result)}`));
  return lines;
}

function stateOf(state: NodeState): string {
  return paint(STATE_COLORS[state], `[${STATE_LABELS[state]}]`);
}
