import type { ComponentChildren } from 'preact';
import { useId, useMemo, useState } from 'preact/hooks';
import type { ModelView, SpanNode, Turn, View } from '../../src/reports';
import { Icon } from '../parts/icon';
import { VirtualList } from '../parts/virtual-list';

const MODES: [View['mode'], string][] = [
  ['tail', 'The latest exchanges'],
  ['span', 'The chosen chains'],
  ['all', 'Everything that fits'],
];

const SPAN_ROW_HEIGHT = 30;
const MAX_SLIDER_CHARS = 100_000;

interface Props {
  turn: Turn;
  view: View;
  onChange(view: View): void;
}

export function ViewControls(props: Props & { costs: ModelView['costs'] | undefined }) {
  const { turn, view, costs, onChange } = props;
  const most = Math.max(...Object.values(costs ?? {}), 1);
  const setChars = (chars: number) => onChange({ ...view, chars });
  return (
    <>
      <div class="modes" role="radiogroup" aria-label="Mode">
        {MODES.map(([mode, meaning]) => (
          <label class="mode">
            <input
              type="radio"
              name="mode"
              checked={mode === view.mode}
              onChange={() => onChange({ ...view, mode })}
            />
            <span class="line">
              <span class="name">{mode}</span>
              <span class="muted clip">{meaning}</span>
              <span class="cost end">{costs?.[mode].toLocaleString('en-US')} chars</span>
            </span>
            <span class="meter">
              <span style={{ width: `${(100 * (costs?.[mode] ?? 0)) / most}%` }} />
            </span>
          </label>
        ))}
      </div>
      {view.mode === 'tail' && (
        <Amount label="chars" value={view.chars} onChange={setChars}>
          <input
            type="range"
            aria-label="Length of the tail"
            max={Math.min(Math.max(turn.chars, turn.view.chars), MAX_SLIDER_CHARS) + 100}
            step={100}
            value={view.chars}
            onInput={(event) => setChars(event.currentTarget.valueAsNumber)}
          />
          A tail runs over to finish an exchange.
        </Amount>
      )}
      {view.mode === 'span' && <SpanPicker {...props} />}
    </>
  );
}

function SpanPicker({ turn, view, onChange }: Props) {
  const spans = useMemo(
    () => turn.nodes.filter((node) => node.kind === 'span').filter(({ records }) => records > 0),
    [turn],
  );
  const [active, setActive] = useState(0);
  const isChosen = (span: SpanNode) => view.spanIds.includes(span.spanId);
  function toggle(span: SpanNode) {
    const others = view.spanIds.filter((id) => id !== span.spanId);
    onChange({ ...view, spanIds: isChosen(span) ? others : [...others, span.spanId] });
  }
  return (
    <div class="spans" style={{ height: `${Math.min(spans.length, 9) * SPAN_ROW_HEIGHT}px` }}>
      <VirtualList
        label="Spans"
        isMultiple
        items={spans}
        rowHeight={SPAN_ROW_HEIGHT}
        active={active}
        onMove={(_, index) => setActive(index)}
        onPress={toggle}
        attributesOf={(span) => ({ 'aria-selected': isChosen(span) })}
      >
        {(span) => (
          <>
            <span class="box" style={{ marginLeft: `${Math.min(span.depth, 8) * 8}px` }}>
              {isChosen(span) && <Icon name="succeeded" />}
            </span>
            <span class="clip" title={span.spanId}>
              {span.name}
            </span>
            <span class="muted cost end">{span.chars.toLocaleString('en-US')}</span>
          </>
        )}
      </VirtualList>
    </div>
  );
}

export function Amount(props: {
  label: string;
  value: number;
  onChange(value: number): void;
  children: ComponentChildren;
}) {
  const id = useId();
  // What is being typed may be no number yet, and must not be overwritten meanwhile.
  const [typed, setTyped] = useState<string>();
  return (
    <div class="field amount">
      <div class="line">
        <label class="name" for={id}>
          {props.label}
        </label>
        <input
          id={id}
          class="end"
          type="number"
          min={0}
          step={100}
          value={typed ?? props.value}
          onBlur={() => setTyped(undefined)}
          onInput={({ currentTarget: { value, valueAsNumber } }) => {
            setTyped(value);
            if (valueAsNumber >= 0) props.onChange(Math.floor(valueAsNumber));
          }}
        />
      </div>
      <p class="muted">{props.children}</p>
    </div>
  );
}
