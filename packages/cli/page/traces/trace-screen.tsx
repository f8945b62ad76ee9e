import { useMemo, useState } from 'preact/hooks';
import type { Conversation, NodeState } from '../../src/reports';
import { count, STATE_LABELS } from '../../src/wording';
import { Icon } from '../parts/icon';
import { VirtualList } from '../parts/virtual-list';
import { moveTo, type Place } from '../place';
import { RowDetail } from './row-detail';
import { ancestorsOf, type Row, rowsOf, stateOf, visibleRows } from './rows';
import { TreeRow } from './tree-row';

const NOTABLE: NodeState[] = ['pending', 'awaited', 'running', 'interrupted', 'failed', 'denied'];

const TO_DO: Partial<Record<NodeState, string>> = { pending: 'to approve', awaited: 'to answer' };

export function TraceScreen(props: { conversation: Conversation; place: Place }) {
  const { id, turns } = props.conversation;
  const rows = useMemo(() => rowsOf(turns), [turns]);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const { turn: turnId, row: rowId = 'turn' } = props.place;
  const visible = useMemo(() => visibleRows(rows, closed), [rows, closed]);
  const notable = useMemo(() => notableRows(rows), [rows]);
  const chosen =
    visible.find(({ key }) => key === `${turnId} ${rowId}`) ??
    visible.find(({ turn }) => turn.messageId === turnId) ??
    visible[0];

  function choose(row: Row | undefined): void {
    if (row) moveTo({ turn: row.turn.messageId, row: row.id, request: undefined });
  }

  function toggle({ key, hasChildren }: Row): void {
    const next = new Set(closed);
    if (hasChildren && !next.delete(key)) next.add(key);
    setClosed(next);
  }

  function goToNext(calls: Row[]): void {
    const row = calls[(calls.indexOf(chosen as Row) + 1) % calls.length] as Row;
    const above = new Set(ancestorsOf(rows, row).map(({ key }) => key));
    setClosed(new Set([...closed].filter((key) => !above.has(key))));
    choose(row);
  }

  function onKey(key: string): boolean {
    if (!chosen) return false;
    const isOpen = chosen.hasChildren && !closed.has(chosen.key);
    if (key === 'Enter' || key === (isOpen ? 'ArrowLeft' : 'ArrowRight')) toggle(chosen);
    else if (key === 'ArrowLeft') choose(ancestorsOf(visible, chosen)[0]);
    else if (key === 'ArrowRight') choose(visible[visible.indexOf(chosen) + 1]);
    else return false;
    return true;
  }

  function toggleAll(): void {
    setClosed(
      new Set(closed.size > 0 ? [] : rows.filter(({ level }) => level === 0).map(({ key }) => key)),
    );
  }

  const records = turns.reduce((sum, turn) => sum + turn.records, 0);
  return (
    <main class="traces">
      <section class="tree" aria-label="Traces">
        <header class="heading line wrap">
          <h1 class="name clip">{id}</h1>
          <span class="muted">
            {count(turns.length, 'turn')} · {count(records, 'record')}
          </span>
          <span class="end" />
          {notable.map(({ state, calls }) => (
            <button
              class="badge"
              data-state={state}
              title="Go to the next one"
              onClick={() => goToNext(calls)}
            >
              <Icon name={state} />
              {calls.length} {TO_DO[state] ?? STATE_LABELS[state]}
            </button>
          ))}
          <button class="small" onClick={toggleAll}>
            {closed.size > 0 ? 'Expand all' : 'Collapse all'}
          </button>
        </header>
        <VirtualList
          label="Turns and their traces"
          role="tree"
          items={visible}
          rowHeight={32}
          active={chosen ? visible.indexOf(chosen) : -1}
          onMove={(row) => choose(row)}
          onKey={onKey}
          attributesOf={(row) => ({
            'aria-level': row.level + 1,
            'aria-expanded': row.hasChildren ? !closed.has(row.key) : undefined,
            'data-kind': row.node.kind,
            'data-state': stateOf(row),
          })}
        >
          {(row) => <TreeRow row={row} onToggle={() => toggle(row)} />}
        </VirtualList>
      </section>
      {chosen && <RowDetail row={chosen} />}
    </main>
  );
}

function notableRows(rows: Row[]) {
  // A turn counts when it fails, as no call need have.
  const all = rows.filter(
    (row) => row.node.kind === 'call' || (row.level === 0 && stateOf(row) === 'failed'),
  );
  const groups = NOTABLE.map((state) => ({
    state,
    calls: all.filter((row) => stateOf(row) === state),
  }));
  return groups.filter(({ calls }) => calls.length > 0);
}
