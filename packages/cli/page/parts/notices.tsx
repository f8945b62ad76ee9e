import type { ComponentChildren } from 'preact';
import type { NodeState } from '../../src/reports';
import { STATE_LABELS } from '../../src/wording';
import type { Loading } from '../server';
import { Icon } from './icon';

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

export function Loaded<Value>(props: {
  answer: Loading<Value>;
  children: (value: Value) => ComponentChildren;
}) {
  const { value, error } = props.answer;
  if (error !== undefined) return <Empty title="This could not be loaded">{error}</Empty>;
  return <>{value === undefined ? <p class="empty loading">Loading…</p> : props.children(value)}</>;
}

export function StateBadge({ state }: { state: NodeState }) {
  return (
    <span class="badge" data-state={state}>
      <Icon name={state} />
      {STATE_LABELS[state]}
    </span>
  );
}
