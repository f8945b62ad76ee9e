import type { NodeState, TraceNode, Turn } from '../../src/reports';

interface TurnNode {
  kind: 'turn' | 'answer' | 'value' | 'cause';
  start: number;
  end: number;
  text: string;
  state?: NodeState;
}

/** One line of the tree: a turn, a node of its trace, or how it ended. */
export interface Row {
  key: string;
  /** Names it within its turn, and still does when the turn has grown. */
  id: string;
  level: number;
  node: TraceNode | TurnNode;
  turn: Turn;
  turnNumber: number;
  hasChildren: boolean;
}

export function rowsOf(turns: Turn[]): Row[] {
  const rows = turns.flatMap((turn, at) => {
    const { messageId, input, answer, value, cause, state, start, end, nodes } = turn;
    const row = (node: Row['node'], level: number, id: string): Row => ({
      key: `${messageId} ${id}`,
      id,
      level,
      node,
      turn,
      turnNumber: at + 1,
      hasChildren: false,
    });
    const last = (kind: TurnNode['kind'], text: string | undefined) =>
      text === undefined ? [] : [row({ kind, text, start: end, end }, 1, kind)];
    const json = JSON.stringify(value) as string | undefined;
    const spanIds: string[] = [];
    const seen = new Map<string, number>();
    return [
      row({ kind: 'turn', text: input, state, start, end }, 0, 'turn'),
      ...nodes.map((node) => {
        const spanId = node.kind === 'span' ? node.spanId : (spanIds[node.depth - 1] as string);
        spanIds[node.depth] = spanId;
        const name = node.kind === 'call' ? node.callId : `${node.kind}-${spanId}`;
        const repeats = seen.get(name) ?? 0;
        seen.set(name, repeats + 1);
        return row(node, node.depth + 1, repeats > 0 ? `${name}-${repeats}` : name);
      }),
      ...last('answer', answer === json ? undefined : answer),
      ...last('value', json),
      ...last('cause', cause),
    ];
  });
  rows.forEach((row, at) => (row.hasChildren = (rows[at + 1]?.level ?? 0) > row.level));
  return rows;
}

export function visibleRows(rows: Row[], closed: ReadonlySet<string>): Row[] {
  let hiddenBelow = Infinity;
  return rows.filter(({ key, level }) => {
    if (level > hiddenBelow) return false;
    hiddenBelow = closed.has(key) ? level : Infinity;
    return true;
  });
}

/** The nearest first. */
export function ancestorsOf(rows: Row[], row: Row): Row[] {
  const ancestors: Row[] = [];
  for (let at = rows.indexOf(row), { level } = row; level > 0 && at >= 0; at--) {
    const above = rows[at] as Row;
    if (above.level >= level) continue;
    ancestors.push(above);
    level = above.level;
  }
  return ancestors;
}

export const stateOf = ({ node }: Row) => ('state' in node ? node.state : undefined);
