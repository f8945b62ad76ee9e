import type { ComponentChildren, HTMLAttributes } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

interface Props<Item> {
  label: string;
  role?: 'listbox' | 'tree';
  isMultiple?: boolean;
  items: readonly Item[];
  rowHeight: number;
  /** The index of the row that the keyboard is on, or -1. */
  active: number;
  /** The list goes back to its top when this changes. */
  topKey?: string;
  onMove(item: Item, index: number, isPress: boolean): void;
  /** A click, Enter or Space. */
  onPress?(item: Item): void;
  /** Gives true for a key that it has dealt with. */
  onKey?(key: string): boolean;
  attributesOf?(item: Item): HTMLAttributes<HTMLDivElement> & Record<`data-${string}`, unknown>;
  children(item: Item): ComponentChildren;
}

const SPARE_ROWS = 8;

/** A list that draws only the rows in sight, and is one stop for the Tab key. */
export function VirtualList<Item>(props: Props<Item>) {
  const { items, rowHeight, active, role = 'listbox' } = props;
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(0);

  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const observer = new ResizeObserver(() => setHeight(element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    if (active >= 0 && height > 0) {
      const lowest = (active + 1) * rowHeight - height;
      element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), active * rowHeight);
    }
    setTop(element.scrollTop);
  }, [active, height, items.length]);

  useLayoutEffect(() => {
    if (!props.topKey) return;
    box.current?.scrollTo(0, 0);
    setTop(0);
  }, [props.topKey]);

  function onKeyDown(event: KeyboardEvent) {
    const page = Math.max(Math.floor(height / rowHeight) - 1, 1);
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: page,
      PageUp: -page,
      End: Infinity,
      Home: -Infinity,
    };
    const step = steps[event.key];
    const index = Math.max(Math.min(active + (step ?? 0), items.length - 1), 0);
    const item = items[index];
    if (item === undefined) return;
    if (props.onKey?.(event.key)) return event.preventDefault();
    if (step !== undefined) props.onMove(item, index, false);
    else if (event.key === 'Enter' || event.key === ' ') press(item, index);
    else return;
    event.preventDefault();
  }

  function press(item: Item, index: number) {
    props.onMove(item, index, true);
    props.onPress?.(item);
  }

  const first = Math.max(Math.floor(top / rowHeight) - SPARE_ROWS, 0);
  const inSight = items.slice(first, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  const isTree = role === 'tree';
  return (
    <div
      ref={box}
      class="list"
      role={role}
      tabIndex={0}
      aria-label={props.label}
      aria-multiselectable={props.isMultiple}
      aria-activedescendant={active >= 0 ? `${id}-${active}` : undefined}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div role="none" style={{ height: `${items.length * rowHeight}px` }}>
        {inSight.map((item, offset) => {
          const index = first + offset;
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              class={index === active ? 'row active' : 'row'}
              role={isTree ? 'treeitem' : 'option'}
              aria-selected={index === active}
              aria-setsize={isTree ? undefined : items.length}
              aria-posinset={isTree ? undefined : index + 1}
              style={{ top: `${index * rowHeight}px`, height: `${rowHeight}px` }}
              onClick={() => press(item, index)}
              {...props.attributesOf?.(item)}
            >
              {props.children(item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
