import type { NodeState, TraceNode, Turn } from '../../src/reports';

interface TurnNode {
  kind: 'turn' | 'answer';
  start: number;
  end: number;
  text: string;
  state?: NodeState;
}

/** One line of the tree: a turn, a node of its trace, or its answer. */
export interface Row {
  key: string;
  level: number;
  node: TraceNode | TurnNode;
  turn: Turn;
  turnNumber: number;
  hasChildren: boolean;
}

export function rowsOf(turns: Turn[]): Row[] {
  const rows = turns.flatMap((turn, at) => {
    const { input, answer, state, start, end, nodes } = turn;
    const row = (node: Row['node'], level: number, id: string | number): Row => ({
      key: `${at}/${id}`,
      level,
      node,
      turn,
      turnNumber: at + 1,
      hasChildren: false,
    });
    return [
      row({ kind: 'turn', text: input, state, start, end }, 0, 'turn'),
      ...nodes.map((node, index) => row(node, node.depth + 1, index)),
      ...(answer === undefined
        ? []
        : [row({ kind: 'answer', text: answer, start: end, end }, 1, 'answer')]),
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
