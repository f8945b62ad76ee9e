import { duration } from '../../src/wording';
import { Icon } from '../parts/icon';
import { StateBadge } from '../parts/notices';
import { excerpt } from '../parts/text';
import { type Row, stateOf } from './rows';

const MAX_INDENT = 12;

export function TreeRow({ row, onToggle }: { row: Row; onToggle(): void }) {
  const { node, turn, level, hasChildren } = row;
  const state = stateOf(row);
  const percent = (ms: number) => `${(100 * ms) / Math.max(turn.end - turn.start, 1)}%`;
  return (
    <>
      <span class="label" style={{ paddingLeft: `${Math.min(level, MAX_INDENT) * 16}px` }}>
        <span class="twist" onClick={onToggle}>
          {hasChildren && <Icon name="chevron" />}
        </span>
        <Label row={row} />
        {state && state !== 'succeeded' && <StateBadge state={state} />}
      </span>
      <span class="track" aria-hidden="true">
        <span
          class="bar"
          style={{ left: percent(node.start - turn.start), width: percent(node.end - node.start) }}
        />
      </span>
      <span class="took muted">{state && duration(node.end - node.start)}</span>
    </>
  );
}

function Label({ row: { node, turnNumber } }: { row: Row }) {
  switch (node.kind) {
    case 'turn':
      return (
        <>
          <span class="chip">Turn {turnNumber}</span>
          <strong class="clip">{excerpt(node.text)}</strong>
        </>
      );
    case 'span':
      return (
        <span class="clip">
          <strong>{excerpt(node.name)}</strong> <span class="muted">chain</span>
        </span>
      );
    case 'call':
      return (
        <>
          <Icon name={node.state} />
          <span class="clip muted">
            <span class="name">{excerpt(node.name)}</span>{' '}
            {excerpt(node.reason ?? node.editedArguments ?? node.arguments)}
          </span>
          {node.editedArguments !== undefined && <span class="chip">edited</span>}
          {node.isExternal && <span class="chip">external</span>}
          {node.decidedBy !== undefined && (
            <span class="chip clip">by {excerpt(node.decidedBy)}</span>
          )}
        </>
      );
    case 'correction':
    case 'cause':
    case 'value':
      return (
        <>
          <span class="chip">{node.kind}</span>
          <span class="clip">{excerpt(node.text)}</span>
        </>
      );
    default:
      return (
        <>
          <Icon name="speech" />
          <span class={node.kind === 'text' ? 'clip muted' : 'clip'}>{excerpt(node.text)}</span>
        </>
      );
  }
}
